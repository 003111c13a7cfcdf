import type { BoardPort, Plan, PlannedNode } from "@ambience/manifest-model";

/** What the linker must know of a node. All else is in its table. */
export function nodeSource(plan: Plan, node: PlannedNode, board: BoardPort | undefined): string {
  const calls = plan.bindings.some(({ kind, path }) => kind === "network" && path[0] === node.name);
  const overlay = calls ? "make_overlay" : "make_serving_overlay";
  const network = node.links.length > 0 ? overlay : "nullptr";
  const pins = board
    ? `
const ae::${board.chip}::board ae::${board.chip}::this_board{
    .console_tx = ${board.console.tx}, .console_rx = ${board.console.rx}};
`
    : "";
  return `// Generated from the manifest: the parts of the kernel that this node has.

${board ? `#include "chips/${board.chip}/board.hpp"\n` : ""}#include "node/network.hpp"

const ae::kernel::network_factory ae::kernel::this_network = ${network};
${pins}`;
}
