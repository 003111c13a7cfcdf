import { isReadOnly } from "../project/project.ts";
import { usePlayback } from "../run/playback-state.ts";
import { useRun } from "../run/state.ts";

export function KeysNote() {
  const isLive = useRun(({ mode }) => mode === "live");
  const seed = usePlayback((state) => state.seed);
  const advice = isReadOnly() ? "" : " Go live for real tokens.";
  return (
    <p className="muted">
      {isLive
        ? "A token minted now is real: whoever has it can use it. Copy it, as it is stored nowhere."
        : `Simulated: the throwaway keys of seed ${seed}, and a clock that starts in 2030.${advice}`}
    </p>
  );
}
