// A node's duty cycle, the nodes that hold its calls, and what its callers should know.

import { groupBy } from "@ambience/basics";
import { findNamed } from "../names.ts";
import { type Routed, routesTo } from "../plan/routes/fallbacks.ts";
import { deadlineFor, holderOf, sleepRolesOf, usualDeadlineMicros } from "../plan/sleep.ts";
import type { DutyCycle, Plan, PlannedNode } from "../plan/types.ts";
import type { WrittenManifest } from "../project/manifest.ts";
import { manifestKeys } from "../project/manifest-keys.ts";
import type { ProjectFiles } from "../project/types.ts";
import { durationBetween, formatDuration } from "../quantities.ts";
import type { Reader } from "../yaml/reader.ts";
import { quote } from "../yaml/report.ts";
import type { Entry } from "../yaml/tree.ts";

const periods = durationBetween("10ms", "7d", "10s");
const wakings = durationBetween("1ms", "7d", "100ms");
const longestRestDeadlineMicros = 60e6;

export function readSleep(reader: Reader, sleep: Entry | undefined): DutyCycle | undefined {
  const fields = reader.fields(sleep, manifestKeys.sleep, manifestKeys.sleep);
  const everyMicros = reader.quantity(fields.every, periods);
  const awakeMicros = reader.quantity(fields.awake, wakings);
  if (!fields.awake || !everyMicros || !awakeMicros) return undefined;
  if (awakeMicros <= everyMicros) return { everyMicros, awakeMicros };
  return reader.mismatch(fields.awake, "a duration no longer than 'every'");
}

/** Marks the holders. As in `knowsOfSleep`, any neighbour of a sleeper is one, unless it is a board. */
export function withHolders(routed: Routed): PlannedNode[] {
  const sleepers = routed.nodes.filter(({ sleep }) => sleep);
  if (sleepers.length === 0) return routed.nodes;
  const names = new Set(sleepers.map(({ name }) => name));
  const holders = new Set(routesTo(routed, (server) => names.has(server)).map(holderOf));
  const drowsy = new Set(sleepers.flatMap(({ links }) => links.map(({ network }) => network)));
  const isReady = ({ sleep, platform, links }: PlannedNode) =>
    !sleep && !platform.memory && links.some(({ network }) => drowsy.has(network));
  return routed.nodes.map((node) =>
    holders.has(node.name) || isReady(node) ? { ...node, isHolder: true } : node,
  );
}

export function checkSleep(
  reader: Reader,
  manifest: WrittenManifest,
  plan: Plan,
  files: ProjectFiles,
): void {
  if (!plan.nodes.some(({ sleep }) => sleep)) return;
  warnOfPoweredLinks(reader, manifest, plan);
  warnOfReadableRequests(reader, manifest, plan);
  warnOfWires(reader, manifest, plan, files);
  for (const { instance, path } of plan.exports) {
    const slow = outlastsDeadline(plan, path);
    const written = manifest.exports.find(({ key }) => key.text === instance);
    if (!slow || !written) continue;
    const hint =
      slow.everyMicros < longestRestDeadlineMicros
        ? `its REST clients must send a longer one, such as 'Ambience-Within: 60s'`
        : "a REST client can ask for 60s at most: export a service that keeps the latest answer";
    reader.warning(written.key, "short-deadline", slow.message, hint);
  }
}

function outlastsDeadline({ nodes }: Plan, path: string[]) {
  const { name = "", sleep } = (path.length > 1 && findNamed(nodes, path.at(-1) ?? "")) || {};
  if (!sleep || sleep.everyMicros < usualDeadlineMicros) return undefined;
  const message = `node ${quote(name)} wakes every ${formatDuration(sleep.everyMicros)}, so a call with the usual deadline of 5s can time out before it does`;
  return { ...sleep, message };
}

/** A deadline is set in C++, so a service that sets any is taken to know. */
function warnOfWires(reader: Reader, manifest: WrittenManifest, plan: Plan, files: ProjectFiles) {
  for (const [client, wires] of groupBy(plan.bindings, (binding) => binding.client)) {
    for (const { slot, path } of wires) {
      const slow = outlastsDeadline(plan, path);
      const written = slow && manifest.instances.find(({ name }) => name.text === client);
      const server = written?.deps.find((dep) => dep.slot.text === slot)?.server;
      if (!slow || !server || setsDeadlines(files, written.service.text)) continue;
      const longer = `${Math.ceil(deadlineFor(slow) / 1e6)}s`;
      const hint = `call it as ae::within(${longer}, deps.${slot.replaceAll("-", "_")}).PROCEDURE(...), or give whatever calls ${quote(client)} such a deadline`;
      reader.warning(server, "short-deadline", slow.message, hint);
    }
  }
}

function setsDeadlines(files: ProjectFiles, service: string): boolean {
  const isOwn = (path: string) => path.startsWith(`services/${service}/`);
  return [...files].some(([path, text]) => isOwn(path) && /\bwithin\s*\(/.test(text));
}

function warnOfPoweredLinks(reader: Reader, manifest: WrittenManifest, plan: Plan): void {
  for (const { name, sleep, links, platform } of plan.nodes) {
    if (!sleep || !platform.power.batteryMilliampHours) continue;
    for (const { network } of links) {
      const kind = findNamed(plan.networks, network)?.kind;
      const draw = kind && platform.power.links[kind];
      const written = manifest.nodes.find((node) => node.name.text === name)?.sleep;
      if (!draw || draw.canSleep || !written) continue;
      const message = `the ${kind} link to ${quote(network)} draws ${draw.listening} mA even while ${quote(name)} sleeps`;
      reader.warning(written.key, "stays-powered", message, "only an nRF's own radio turns off");
    }
  }
}

/** A client that is its own holder learns nothing by it. */
function warnOfReadableRequests(reader: Reader, manifest: WrittenManifest, plan: Plan): void {
  for (const node of plan.nodes.filter(({ sleep, security }) => sleep && !security.encrypt)) {
    const route = sleepRolesOf(plan, node).woken.find((each) => holderOf(each) !== each[0]);
    const written = manifest.nodes.find(({ name }) => name.text === node.name)?.sleep;
    if (!route || !written) continue;
    const message = `calls to ${quote(node.name)} are not encrypted, so ${quote(holderOf(route))} can read those that it holds`;
    const hint = `give ${quote(node.name)} 'security: { encrypt: true }'`;
    reader.warning(written.key, "readable-requests", message, hint);
  }
}
