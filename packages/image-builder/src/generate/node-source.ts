import {
  accessOf,
  type BoardPort,
  canAdopt,
  knowsOfSleep,
  type Plan,
  type PlannedNetwork,
  type PlannedNode,
  sessionTerms,
} from "@ambience/manifest-model";
import type { Target } from "@ambience/toolchain";
import { systemOf } from "../compile/kernel-parts.ts";
import { drivenLinksOf } from "../images/board/links.ts";
import { kernelInstancesOf, kernelServicesSource } from "./kernel-services.ts";

/** What the linker must know of a node. All else is in its table. */
export function nodeSource(
  plan: Plan,
  node: PlannedNode,
  target: Target,
  replaceable = false,
): string {
  const { port } = node.platform;
  const board = target === "cortex-m4" && port.cpu === target ? port : undefined;
  const isLinux = target === "x86-64" && systemOf(port) === "linux";
  const hasAll = replaceable && node.platform.memory === undefined;
  const sleep = hasAll || knowsOfSleep(plan, node) ? sleepOf(plan, node, target) : undefined;
  const pins = board ? boardDescription(board) : "";
  return `// Generated from the manifest: the parts of the kernel that this node has.

${board ? `#include "chips/${board.chip}/board.hpp"\n` : ""}#include "node/parts.hpp"
${sleep?.includes ?? ""}${kernelServicesSource(plan, node)}
const ae::kernel::optional_parts ae::kernel::these_parts{
${optionalParts(plan, node, hasAll, sleep)}};
${pins}${board ? boardParts(plan, node) : ""}${isLinux ? linuxParts(hasAll || node.links.length > 0) : ""}`;
}

/** With `hasAll`, no change to the node's wires, facts or security changes its kernel. */
function optionalParts(plan: Plan, node: PlannedNode, hasAll: boolean, sleep?: Sleep): string {
  const access = accessOf(plan, node);
  const { peers, grants } = access;
  const overlay = hasAll || peers.length > 0 ? "make_overlay" : "make_serving_overlay";
  const isNarrowed = grants.some(({ binding }) => binding.kind === "ipc" && binding.limits);
  const hidesKeys = [access, ...peers].some(({ terms }) => terms & sessionTerms.forwardSecret);
  const parts = [
    (hasAll || node.links.length > 0) &&
      `.make_network = ${sleep ? `with_sleep<${overlay}>` : overlay}`,
    (hasAll || node.facts?.length) && ".make_facts = make_fact_source",
    (hasAll || isNarrowed) && ".deliver_narrowed = deliver_within_limits",
    (hasAll || hidesKeys) && ".key_agreement = crypto::x25519",
    kernelInstancesOf(plan, node).length > 0 && ".make_services = make_these_services",
    (hasAll || node.updates) && ".drain = begin_drain",
    hasAll && canAdopt(node) && ".make_adopter = kernel::make_adopter",
    sleep?.receiverSwitch && `.switch_receivers = ${sleep.receiverSwitch}`,
  ];
  return parts.map((part) => (part ? `    ${part},\n` : "")).join("");
}

interface Sleep {
  includes: string;
  /** Absent where links cannot be turned off. The kernel then ignores them. */
  receiverSwitch?: string;
}

function sleepOf(plan: Plan, node: PlannedNode, target: Target): Sleep {
  const including = (...headers: string[]) =>
    ["node/sleep/sleep_overlay.hpp", ...headers].map((path) => `#include "${path}"\n`).join("");
  if (target === "wasm32") {
    return {
      includes: including("ports/wasm/receivers.hpp"),
      receiverSwitch: "wasm::host_switch_receivers",
    };
  }
  const isRadio = ({ network }: { network: PlannedNetwork }) => network.kind === "radio";
  if (!node.sleep || target !== "cortex-m4" || !drivenLinksOf({ plan, node }).some(isRadio)) {
    return { includes: including() };
  }
  return {
    includes: including("cpu/cortex_m/kernel/board_links.hpp"),
    receiverSwitch: "cortex_m::switch_radio",
  };
}

function boardDescription(board: BoardPort): string {
  const clock =
    board.chip === "stm32f7"
      ? `, .clock_mhz = ${board.clock.megahertz}, .has_crystal = ${board.clock.isCrystal}`
      : "";
  return `
const ae::${board.chip}::board ae::${board.chip}::this_board{
    .console_tx = ${board.console.tx}, .console_rx = ${board.console.rx}${clock}};
`;
}

function boardParts(plan: Plan, node: PlannedNode): string {
  const openers = drivenLinksOf({ plan, node })
    .map(({ network }) => `open_${network.kind}`)
    .join(", ");
  return `
#include "cpu/cortex_m/kernel/board_links.hpp"

decltype(ae::cortex_m::these_links) ae::cortex_m::these_links = {${openers}};
`;
}

function linuxParts(hasLinks: boolean): string {
  return `
#include "ports/linux/links/open_links.hpp"

const ae::linux_port::links_factory ae::linux_port::this_links = ${hasLinks ? "open_links" : "nullptr"};
`;
}
