// What a rollout cannot do, and where its calls may fail.

import { distinct, groupBy } from "@ambience/basics";
import {
  allRoutes,
  findNamed,
  isBoard,
  isTab,
  named,
  nodesOn,
  type Plan,
  type PlannedNode,
} from "@ambience/manifest-model";
import type { Design, NodePreview, Notice } from "../change-types.ts";
import { essenceOf } from "../changes/sketch.ts";
import { lacking } from "../waves/lacking.ts";
import type { Outline } from "../waves/outline.ts";
import { isUnderstood, type Use, usesIn } from "../waves/uses.ts";
import { notice } from "./change-notices.ts";
import { listed } from "./wording.ts";

const callerOf = ({ client, node }: Use) => client ?? node;
const callsOf = (uses: Use[]) =>
  listed(distinct(uses.map((use) => `from ${callerOf(use)} to ${use.server}`)));

function about(kind: Notice["kind"], text: string, node: string | undefined, uses: Use[]): Notice {
  const instances = uses.flatMap(({ client, server }) => (client ? [client, server] : server));
  return notice(kind, text, [node, ...uses.map((use) => use.node)], distinct(instances));
}

export function byHandNotices({ from, to, byHand }: Outline): Notice[] {
  return byHand.map((name) => {
    const [before, after] = [from, to].map(({ plan }) => findNamed(plan.nodes, name));
    const stalled = [
      ...usesIn(to.plan).filter(
        (use) => use.node !== name && lackers(use, to.plan, from.plan).includes(name),
      ),
      ...usesIn(from.plan).filter(
        (use) =>
          use.node === name && lackers(use, from.plan, to.plan).some((node) => node !== name),
      ),
    ];
    const cost = after && stalled.length > 0 ? ` Until then, calls ${callsOf(stalled)} fail.` : "";
    return about("by-hand", `${handiwork(name, before, after)}${cost}`, name, stalled);
  });
}

/** The nodes that would fail this use on its first-choice route, were they as in `other`. */
function lackers(use: Use, plan: Plan, other: Plan): string[] {
  const { instances, carriers } = lacking({ ...use, routes: use.routes.slice(0, 1) }, plan, other);
  return [...instances.map((name) => named(plan.instances, name).node), ...carriers];
}

function handiwork(name: string, before?: PlannedNode, after?: PlannedNode): string {
  const start = `${name} cannot be updated from here`;
  if (!after) return `${name} cannot be stopped from here. Switch it off, or close it, by hand.`;
  if (isTab(after)) return `${start}, as it is a tab. Start it again there.`;
  if (!isBoard(after)) return `${start}. Start its new image by hand.`;
  if (!after.updates) return `${start}, as it has no 'updates'. Flash it by hand.`;
  const why = before?.updates ? "its platform changes" : "no release has given it an updater yet";
  return `${start}, as ${why}. Flash it by hand this once.`;
}

export function failureNotices(outline: Outline, nodes: NodePreview[]): Notice[] {
  return [
    ...nodes.flatMap((node) => boardNotice(outline, node)),
    ...unmetNotices(outline),
    ...outline.to.plan.nodes.flatMap((node) => termsNotice(outline, node)),
  ];
}

function boardNotice({ from, to }: Outline, { node, method, images }: NodePreview): Notice[] {
  if (method !== "mesh") return [];
  const touches = ({ client, node: origin, server, routes }: Use) =>
    nodesOn(routes[0] ?? []).includes(node) &&
    (client !== undefined || origin === node || !server.endsWith(".updater"));
  const uses = [...usesIn(from.plan), ...usesIn(to.plan)].filter(touches);
  if (uses.length === 0) return [];
  const times = images > 1 ? `, which it does ${images} times` : "";
  const text = `Calls ${callsOf(uses)} may fail while the board ${node} restarts${times}.`;
  return [about("calls-may-fail", text, node, uses)];
}

function unmetNotices({ from, to, unmet, unbridged }: Outline): Notice[] {
  const isMisread = (use: Use) =>
    [from, to].some(
      ({ plan }) => findNamed(plan.instances, use.server) && !isUnderstood(use, plan),
    );
  const causeOf = (use: Use, involved: string[]) => {
    const full = unbridged.filter((node) => involved.includes(node));
    if (isMisread(use)) return `the interface of ${use.server} changes`;
    if (full.length > 0) return `${listed(full)} cannot hold both releases at once`;
    return "their nodes wait for each other, and so change together";
  };
  // A node has one place for each server, so its old clients may meet the moved one's new interface.
  const overtaken = usesIn(from.plan).filter(
    (use) =>
      findNamed(to.plan.instances, use.server)?.node !==
        named(from.plan.instances, use.server).node &&
      isMisread(use) &&
      usesIn(to.plan).some(
        (next) =>
          next.node === use.node && next.server === use.server && next.client !== use.client,
      ),
  );
  const risks = [
    ...unmet.map(({ use, provider }) => ({ use, cause: causeOf(use, [use.node, provider.node]) })),
    ...overtaken.map((use) => ({ use, cause: causeOf(use, []) })),
  ];
  return [
    ...unbridged.map((node) => {
      const text = `No image that bridges the two releases fits ${node}, so it goes straight to the new one.`;
      return notice("calls-may-fail", text, [node]);
    }),
    ...[...groupBy(risks, ({ cause }) => cause)].map(([cause, alike]) => {
      const uses = alike.map(({ use }) => use);
      const text = `Calls ${callsOf(uses)} may fail for a while, as ${cause}.`;
      return about("calls-may-fail", text, undefined, uses);
    }),
  ];
}

/** Both ends of a link must agree on these, and they cannot change at one instant. */
function termsNotice({ from, to }: Outline, after: PlannedNode): Notice[] {
  const before = findNamed(from.plan.nodes, after.name);
  if (!before) return [];
  const linkIn = (plan: Plan, node: PlannedNode, name: string) => {
    const link = node.links.find(({ network }) => network === name);
    const { kind, mtu, channel } = findNamed(plan.networks, name) ?? {};
    return link && essenceOf([kind, mtu, channel, link.address]);
  };
  const relinked = after.links.flatMap(({ network }) => {
    const old = linkIn(from.plan, before, network);
    return old && old !== linkIn(to.plan, after, network) ? `link to ${network}` : [];
  });
  // The waves can order a change of sleep only over routes that both releases have.
  const routesHere = ({ plan }: Design) =>
    essenceOf(allRoutes(plan).filter((route) => route.at(-1) === after.name));
  const isResettled = !before.sleep !== !after.sleep && routesHere(from) !== routesHere(to);
  const changed = [
    ...(isResettled ? ["sleep along with its callers"] : []),
    ...(essenceOf(before.security) === essenceOf(after.security) ? [] : ["security"]),
    ...(before.platform.name === after.platform.name ? [] : ["platform"]),
    ...relinked,
  ];
  if (changed.length === 0) return [];
  const text = `${after.name} changes its ${listed(changed)}, so calls between it and other nodes may fail until both ends have the new release.`;
  return [notice("calls-may-fail", text, [after.name])];
}
