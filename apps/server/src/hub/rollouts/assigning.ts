// Says what each node is to run. The agents' orders follow from it.

import type { Content } from "@ambience/agent/protocol";
import { serverPortsOf } from "@ambience/live-cluster";
import { isBoard, type Plan } from "@ambience/manifest-model";
import { sealUpdate } from "@ambience/rollout/boards";
import { sequenceAfter } from "../agents/orders.ts";
import type { HubContext } from "../context.ts";
import type { Release } from "../records/releases.ts";
import type { AssignedTarget, Assignment } from "../records/shapes.ts";

/** A board's numbers have 32 bits, and only its gateway's word says how many are used. */
const highestBelievedSequence = 2 ** 32 - 2 ** 24;

export interface Destination {
  release: number;
  stage: string;
  identity: string;
  /** The image's. */
  sha256: string;
  plan: Plan;
}

/** With no destination the node is to stop. Repeating an id changes nothing. */
export async function assign(hub: HubContext, node: string, id: string, to?: Destination) {
  const { records } = hub;
  await records.orders.update(async ({ assignments }) => {
    const earlier = records.assignmentOf(node);
    if (earlier?.id === id) return undefined;
    const next = { node, id, target: to && (await targetFor(hub, node, to, earlier?.target)) };
    const others = assignments.filter((each) => each !== earlier);
    return { assignments: [...others, next].sort((a, b) => (a.node < b.node ? -1 : 1)) };
  });
  hub.forAgents.tell();
}

/**
 * Gives every node exactly the release's image and plan, and forgets all others. That takes in the
 * nodes which no wave reaches: a board that is flashed by hand is from now on watched for.
 */
export async function settleOn(hub: HubContext, release: Release | undefined): Promise<void> {
  const { records } = hub;
  const assignments: Assignment[] = [];
  if (release) {
    const plan = await records.releases.planOf(release);
    for (const { node, identity, image } of release.images) {
      const earlier = records.assignmentOf(node);
      const to = { release: release.number, stage: "", identity, plan };
      const target = describe(node, to, image, release.plan);
      const isSame = earlier?.target?.identity === identity;
      if (isSame && target.board) target.board.update = earlier.target?.board?.update;
      const isTold = isSame && earlier.target?.plan.sha256 === release.plan.sha256;
      assignments.push({ node, id: isTold ? earlier.id : `release ${release.number}`, target });
    }
  }
  await records.orders.update(() => ({ assignments }));
  records.hearing.keepOnly(assignments.map(({ node }) => node));
  hub.forAgents.tell();
}

async function targetFor(
  { records, authority }: HubContext,
  node: string,
  to: Destination,
  earlier: AssignedTarget | undefined,
): Promise<AssignedTarget> {
  const image = await records.objects.get(to.sha256);
  const content = { sha256: to.sha256, bytes: image.length };
  const target = describe(node, to, content, await records.objects.putJson(to.plan));
  if (target.board?.via === undefined) return target;
  if (earlier?.board?.via === undefined) {
    return { ...target, board: { ...target.board, isBeingFlashed: true } };
  }

  const heard = records.hearing.nodes.get(node);
  const hasItAlready = [earlier.identity, heard?.identity ?? to.identity].every(
    (identity) => identity === to.identity,
  );
  if (hasItAlready) return { ...target, board: { ...target.board, update: earlier.board.update } };
  const reported = Math.min(heard?.report.sequence ?? 0, highestBelievedSequence);
  const sequence = sequenceAfter(earlier.board.update?.sequence, reported);
  const { keyring, revoked } = authority;
  const terms = { sequence, revoked, earlierSleepMicros: 1000 * earlier.sleepMillis };
  const bytes = sealUpdate({ keyring, plan: to.plan, node, image, ...terms });
  const update = { sealed: await records.objects.put(bytes), sequence };
  return { ...target, board: { ...target.board, update } };
}

function describe(
  name: string,
  to: Omit<Destination, "sha256">,
  image: Content,
  plan: Content,
): AssignedTarget {
  const { release, stage, identity } = to;
  const node = to.plan.nodes.find((each) => each.name === name);
  const sleepMillis = Math.ceil((node?.sleep?.everyMicros ?? 0) / 1000);
  const target = { release, stage, identity, image, plan, sleepMillis };
  if (!node || !isBoard(node)) return target;
  const hasSerialPort = serverPortsOf(to.plan, []).some((port) => port.node === name);
  return { ...target, board: { via: node.updates?.via, hasSerialPort } };
}
