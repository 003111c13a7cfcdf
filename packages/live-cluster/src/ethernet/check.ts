import type { Diagnostic } from "@ambience/lidl-lang";
import {
  isBoard,
  isLoopback,
  isVm,
  type Plan,
  type PlannedNode,
  parseAddress,
} from "@ambience/manifest-model";
import { isEmulated, partnersOf } from "../browser-side.ts";
import { problem } from "../problems.ts";
import { addressOn } from "../wiring.ts";
import { ethernetOf } from "./cards.ts";

/** A board that is plugged in is on a real LAN, which nothing on loopback can reach. */
export function checkEthernet(
  plan: Plan,
  board: PlannedNode,
  plugged?: readonly string[],
): Diagnostic[] {
  const network = ethernetOf(plan, board);
  if (network === undefined || isEmulated(plan, board, plugged)) return [];
  return partnersOf(plan, board, network).flatMap((partner): Diagnostic[] => {
    const apart = (code: string, state: string, hint: string): Diagnostic[] => {
      const message = `'${partner.name}' ${state} and '${board.name}' is plugged in, so they cannot reach each other on '${network}'`;
      return [problem(partner, code, message, hint)];
    };
    if (isEmulated(plan, partner, plugged)) {
      const hint = `plug in '${partner.name}' too, or emulate '${board.name}'`;
      return apart("real-and-emulated", "is emulated", hint);
    }
    if (isVm(partner)) {
      const hint = `emulate '${board.name}', or make '${partner.name}' a linux node`;
      return apart("real-and-emulated", "runs in QEMU", hint);
    }
    const own = parseAddress(addressOn(partner, network));
    if (isBoard(partner) || !own || !isLoopback(own.host)) return [];
    const hint = `give it this machine's address on the board's LAN, as in \`${network}: { address: 192.168.1.2 }\``;
    return apart("bad-address", "listens on loopback", hint);
  });
}
