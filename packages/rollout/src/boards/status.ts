// What a board's updater says of itself. The calls enter the mesh at the board's gateway.

import type { Value } from "@ambience/lidl-lang";
import { idOf, type Plan, type PlannedNode, updaterOf } from "@ambience/manifest-model";
import type { CallOutcome, CallRequest } from "@ambience/wasm-node";
import { bytesToHex } from "@noble/hashes/utils.js";

/** `Cluster.call` of whatever runs the board's gateway. */
export type BoardCall = (request: CallRequest) => Promise<CallOutcome>;

/** An STM32 may stand still for 4 s of this, to erase a sector. */
const CALL_MICROS = 10_000_000;

export type Revert = "interrupted" | "unreached" | "crashed" | "corrupt" | "too_many_revoked";

export interface SlotStatus {
  /** `ready` is about to be tried. */
  state: "empty" | "receiving" | "ready" | "on_trial" | "confirmed" | Revert;
  /** Of its package. An image that was flashed has 0. */
  sequence: number;
  /** In bytes. */
  sent: number;
  total: number;
  trials: number;
  /** The group that crashed in its trial. */
  culprit?: string;
}

export interface BoardStatus {
  identity: string;
  /** The highest that the board has accepted. */
  sequence: number;
  /** Also while it is about to go back. */
  isOnTrial: boolean;
  running: SlotStatus;
  spare: SlotStatus;
  /** Which of a package's two images the board needs. */
  spareIndex: number;
  groups: { group: string; isUp: boolean; restarts: number }[];
  uptimeMicros: number;
}

/** `update_slot` and `update_status` of the library, as the codec gives them. */
type WireSlot = Pick<SlotStatus, "state" | "sequence" | "trials"> &
  Record<"size" | "received" | "culprit", number>;
type WireStatus = {
  identity: number[];
  uptime_micros: bigint | number;
  running: WireSlot;
  spare: WireSlot;
  spare_index: number;
  groups: { id: number; restarts: number; is_up: boolean }[];
};

export function updatedBoard(plan: Plan, name: string): PlannedNode {
  const board = plan.nodes.find((node) => node.name === name);
  if (!board?.updates) throw new Error(`There is no board '${name}' that has 'updates'.`);
  return board;
}

/** A sleeper's call may be held until one waking for its session, and the next for itself. */
export function callDeadlineMicros(sleepMicros = 0): number {
  return CALL_MICROS + 2 * sleepMicros;
}

export function updaterRequest(
  board: PlannedNode,
  procedure: "status" | "offer" | "write" | "install",
  values: Record<string, Value> = {},
): CallRequest {
  const withinMicros = callDeadlineMicros(board.sleep?.everyMicros);
  return { instance: updaterOf(board.name), procedure, with: values, withinMicros };
}

/** Undefined if the board does not answer. Asking is what lets an image on trial confirm itself. */
export async function boardStatus(
  call: BoardCall,
  plan: Plan,
  node: string,
): Promise<BoardStatus | undefined> {
  const outcome = await call(updaterRequest(updatedBoard(plan, node), "status"));
  return outcome.ok ? readStatus(plan, outcome.value) : undefined;
}

export function readStatus(plan: Plan, value: Value): BoardStatus {
  const { identity, running, spare, groups, ...rest } = value as WireStatus;
  // The board may run an image of another plan.
  const nameOf = (id: number) =>
    plan.groups.find(({ name }) => idOf(name) === id)?.name ?? `#${id.toString(16)}`;
  const slot = ({ size, received, culprit, ...same }: WireSlot): SlotStatus => ({
    ...same,
    sent: received,
    total: size,
    ...(culprit !== 0 && { culprit: nameOf(culprit) }),
  });
  return {
    identity: bytesToHex(Uint8Array.from(identity)),
    sequence: Math.max(running.sequence, spare.sequence),
    isOnTrial: running.state !== "confirmed",
    running: slot(running),
    spare: slot(spare),
    spareIndex: rest.spare_index,
    groups: groups.map(({ id, is_up, restarts }) => ({
      group: nameOf(id),
      isUp: is_up,
      restarts,
    })),
    uptimeMicros: Number(rest.uptime_micros),
  };
}
