// What a rollout will do, in the sentences that the command and the studio both show.

import { distinct, groupBy } from "@ambience/basics";
import { canAdopt, findNamed, isBoard, named } from "@ambience/manifest-model";
import type { Replacement } from "@ambience/wasm-node";
import type { Changes, NodePreview, Notice, Preview, Stage } from "../change-types.ts";
import { changesBetween } from "../changes/changes.ts";
import { type Source, sketchOf } from "../changes/sketch.ts";
import { interruptedBy, replacementIn, type Summaries } from "../waves/interruptions.ts";
import type { Outline, OutlinedMove } from "../waves/outline.ts";
import { changeNotices, notice } from "./change-notices.ts";
import { byHandNotices, failureNotices } from "./risk-notices.ts";
import { listed, they } from "./wording.ts";

export function describeOutline(outlined: Outline, summaries?: Summaries): Preview {
  const changes = changesBetween(outlined.from, outlined.to);
  const moves = groupBy(
    outlined.waves.flatMap((wave) => wave.moves),
    ({ node }) => node,
  );
  const fates = changes.nodes.map(({ node }) =>
    fateOf(outlined, node, moves.get(node) ?? [], summaries),
  );
  const nodes = fates.map(({ preview }) => preview);
  const outdated = changes.nodes.flatMap(({ node, status, hostDiffers }) =>
    status === "same" && !hostDiffers && (moves.has(node) || outlined.byHand.includes(node))
      ? notice("change", `${node} gets a new image, as Ambience or the keys have changed.`, [node])
      : [],
  );
  return {
    changes,
    nodes,
    notices: [
      ...outdated,
      ...changeNotices(outlined, changes),
      ...fates.flatMap((fate) => restartNotices(outlined, changes, fate)),
      ...byHandNotices(outlined),
      ...failureNotices(outlined, nodes),
    ],
    waves: outlined.waves.map(({ stage, moves }) => ({
      stage,
      nodes: moves.map(({ node }) => node),
      text: describeWave(stage, moves),
    })),
  };
}

interface Fate {
  preview: NodePreview;
  /** The instances that begin afresh while they are on the node, each as often as it does. */
  interrupted: string[];
}

function fateOf(
  outlined: Outline,
  node: string,
  moves: OutlinedMove[],
  summaries?: Summaries,
): Fate {
  const [before, after] = [outlined.from, outlined.to].map(({ plan }) =>
    findNamed(plan.nodes, node),
  );
  const replacements = moves.map((move) => replacementIn(move, summaries));
  const interrupted = moves.flatMap((move, index) => interruptedBy(move, replacements[index]));
  const has = (kind: Replacement["kind"]) => replacements.some((each) => each?.kind === kind);
  const methodOf = (): NodePreview["method"] => {
    if (outlined.byHand.includes(node)) return "by-hand";
    if (!before || !after) return after ? "start" : "stop";
    if (has("restart")) return isBoard(after) ? "mesh" : "restart";
    if (has("groups")) return "groups";
    return moves.length > 0 ? "table" : "none";
  };
  const stays = (name: string) =>
    [outlined.from, outlined.to].every(
      ({ plan }) => findNamed(plan.instances, name)?.node === node,
    );
  const images = moves.filter((move) => move.after).length;
  const restarted = distinct(interrupted.filter(stays));
  const groups = distinct(replacements.flatMap(groupsIn));
  return { preview: { node, method: methodOf(), groups, images, restarted }, interrupted };
}

/** By their names in the manifest, which a bridging plan may add to after a dot. */
function groupsIn(how: Replacement | undefined): string[] {
  if (how?.kind !== "groups") return [];
  const names = [...how.started, ...how.replaced, ...how.stopped];
  return names.map((name) => name.replace(/\.(arriving|leaving)$/, ""));
}

function restartNotices({ from, to }: Outline, changes: Changes, fate: Fate): Notice[] {
  const { node, method, restarted } = fate.preview;
  const kindsOf = (name: string) =>
    changes.instances.find(({ instance }) => instance === name)?.kinds ?? [];
  // A device has no state that its clients would miss.
  const isService = (name: string) =>
    [from, to].every(({ plan }) => !findNamed(plan.instances, name)?.device);
  const staying = restarted.filter(isService);
  const passing = distinct(fate.interrupted).filter(
    (name) => isService(name) && !restarted.includes(name),
  );
  const restart = (names: string[], rest: string) =>
    names.length > 0
      ? [notice("restart", `${they(names, "restarts", "restart")}${rest}`, [node], names)]
      : [];
  const onTheWay = restart(passing, ` on ${node} in mid-rollout, and again begins afresh.`);
  if (method === "restart" || method === "mesh") {
    const why = canAdopt(named(to.plan.nodes, node))
      ? "its links or the contents of its kernel change"
      : "it can take an image only whole";
    const cost = staying.length > 0 ? `, so ${they(staying, "starts", "start")} afresh` : "";
    return [notice("restart", `${node} restarts, as ${why}${cost}.`, [node], staying), ...onTheWay];
  }
  const changed = staying.filter((name) => kindsOf(name).length > 0);
  const others = staying.filter((name) => kindsOf(name).length === 0);
  return [
    ...restart(changed, ` on ${node}, with fresh state.`),
    ...[...groupBy(others, (name) => named(to.plan.instances, name).group)].flatMap(
      ([group, names]) =>
        restart(names, ` on ${node}, with fresh state, as the group ${group} changes.`),
    ),
    ...onTheWay,
  ];
}

function describeWave(stage: Stage, moves: OutlinedMove[]): string {
  const deeds = moves.map(({ node, before, after }) => {
    if (!after) return `${node} stops`;
    const hostedIn = (source: Source | undefined) =>
      source?.plan.instances.flatMap((each) => (each.node === node ? each.name : [])) ?? [];
    const [old, next] = [hostedIn(before), hostedIn(after)];
    const only = (these: string[], others: string[], verb: string) => {
      const names = these.filter((name) => !others.includes(name));
      return names.length > 0 ? [`${verb} ${listed(names)}`] : [];
    };
    const done = [...only(next, old, "starts"), ...only(old, next, "stops")];
    if (done.length > 0 || !before) return `${node} ${done.join(", and ") || "starts"}`;
    const [was, is] = [before, after].map((source) => sketchOf(source, node)?.image);
    if (stage === "switch" || was?.services !== is?.services || was?.wires !== is?.wires) {
      return `${node} switches to the new release`;
    }
    return `${node} ${stage === "start" ? "learns the new" : "drops the old"} routes`;
  });
  return `${deeds.join("; ")}.`;
}
