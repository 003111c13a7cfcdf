/**
 * A shell script that runs its arguments until they end or descriptor 3 closes, and leaves how they
 * ended in `$status`. The system closes that descriptor however we end, so no emulator is left even
 * after a SIGKILL. The script takes descriptor 4 for itself.
 */
export const keepUntilClosed = `
  exec 4<&0
  "$@" <&4 3<&- 4<&- & emulator=$!
  exec >/dev/null 2>&1
  { read -r _ <&3; kill -9 $emulator; } & lifeline=$!
  wait $emulator; status=$?
  kill $lifeline; wait
`;
