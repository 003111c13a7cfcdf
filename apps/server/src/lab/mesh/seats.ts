// The seats of a class mesh, as its plan has them.

import type { Diagnostic } from "@ambience/lidl-lang";
import {
  browserSideOf,
  checkConfined,
  linesOf,
  neighboursOf,
  withRelays,
} from "@ambience/live-cluster";
import { isBoard, isTab, type Plan } from "@ambience/manifest-model";
import { maxSeats, type Seat } from "@ambience/studio-api";
import type { BrowserSide } from "@ambience/wasm-node";

/** So that `seat2` comes before `seat10`. */
const { compare } = new Intl.Collator("en", { numeric: true });

export const nodesOf = ({ node, boards }: Seat) => [node, ...boards];

export function seatsOf(plan: Plan): Seat[] {
  const boards = plan.nodes.filter(isBoard).map((board) => {
    const [line = ""] = linesOf(plan, board);
    return { name: board.name, tab: neighboursOf(plan, board.name, line)[0]?.name };
  });
  return plan.nodes
    .filter(isTab)
    .map(({ name: node }) => ({
      node,
      boards: boards.filter(({ tab }) => tab === node).map(({ name }) => name),
    }))
    .sort((a, b) => compare(a.node, b.node));
}

export function sideOfSeat(plan: Plan, { node, boards }: Seat): BrowserSide {
  const others = plan.nodes.map(({ name }) => name).filter((name) => name !== node);
  const { lines } = browserSideOf(plan, boards, others);
  return withRelays(plan, { tab: node, plugged: boards, lines });
}

/** What stops a plan that has a seat from being a class mesh. */
export function checkMesh(plan: Plan): Diagnostic[] {
  const seats = seatsOf(plan);
  const seated = seats.flatMap(nodesOf);
  const problems = plan.nodes.flatMap((node): Diagnostic[] => {
    const at = { ...node.location, severity: "error", code: "not-a-class-mesh" } as const;
    if (node.name === seats[maxSeats]?.node) {
      return [{ ...at, message: `a class mesh has at most ${maxSeats} seats` }];
    }
    if (!isBoard(node) || seated.includes(node.name)) return [];
    const message = `the board '${node.name}' is at no seat`;
    return [{ ...at, message, hint: "join it to a browser node with a serial network" }];
  });
  if (problems.length > 0) return problems;
  return checkConfined(
    plan,
    seats.map((seat) => sideOfSeat(plan, seat)),
  );
}
