// From the nodes' assignments to each agent's signed order.

import {
  admissionOf,
  type Order,
  PROTOCOL_VERSION,
  type Signed,
  sha256Of,
} from "@ambience/agent/protocol";
import type { Authority } from "../authority.ts";
import type { Records } from "../records/records.ts";
import type { Agent, AssignedTarget } from "../records/shapes.ts";

/**
 * Agents and boards refuse a sequence that is not above their last. It follows the clock, so that
 * records from a backup do not repeat one, and what they report, in case the clock is wrong.
 */
export function sequenceAfter(...earlier: (number | undefined)[]): number {
  return Math.max(Math.floor(Date.now() / 1000), ...earlier.map((each = 0) => each + 1));
}

/** The agent that has the node's image and its owner's key. Few boards have one. */
export function hostOf(records: Records, node: string, target?: AssignedTarget): Agent | undefined {
  const agent = records.agentOf(node);
  if (!agent || !target?.board || target.board.hasSerialPort) return agent;
  return records.hearing.agents.get(agent.id)?.emulatesBoards ? agent : undefined;
}

/** The agent whose word on the node counts. */
export function watcherOf(records: Records, node: string): Agent | undefined {
  const target = records.assignmentOf(node)?.target;
  return records.agentOf(target?.board?.via) ?? hostOf(records, node, target);
}

/** The assignments that an agent's order holds. It gets nothing else. */
function shareOf(records: Records, agent: Agent) {
  const all = records.orders.value.assignments.flatMap(({ node, id, target }) =>
    target ? { node, id, ...target } : [],
  );
  return {
    nodes: all.filter((each) => hostOf(records, each.node, each)?.id === agent.id),
    boards: all.filter(
      ({ board }) => board?.via && !board.isBeingFlashed && agent.nodes.includes(board.via),
    ),
  };
}

export function mayFetch(records: Records, agent: Agent, sha256: string): boolean {
  const { nodes, boards } = shareOf(records, agent);
  return [
    ...nodes.flatMap(({ plan, image }) => [plan, image]),
    ...boards.flatMap(({ plan, board }) => [plan, board?.update?.sealed]),
  ].some((content) => content?.sha256 === sha256);
}

/**
 * Gives nothing to an agent that may be ahead of the records: its nodes would go back to an old
 * release that nobody asked for. An order is on the disk before it is given.
 */
export async function orderFor(
  records: Records,
  authority: Authority,
  agent: Agent,
): Promise<Signed | undefined> {
  let signed: Signed | undefined;
  await records.orders.update(({ issued }) => {
    if (!records.hearing.greeted.has(agent.id) || records.isAhead(agent.id)) return undefined;
    const last = records.issuedTo(agent.id);
    const contents = contentsOfOrder(records, authority, agent);
    const digest = sha256Of(JSON.stringify(contents));
    const sequence = last?.digest === digest ? last.sequence : sequenceAfter(last?.sequence);
    signed = authority.signer.sign("order", { ...contents, sequence } satisfies Order);
    if (last?.digest === digest) return undefined;

    const assignments = [...contents.nodes, ...contents.boards].map(({ id }) => id);
    const next = { agent: agent.id, sequence, digest, signature: signed.signature, assignments };
    return { issued: [...issued.filter((each) => each !== last), next] };
  });
  return signed;
}

/** Lets the agents that are ahead of the records be given orders again. */
export function catchUp(records: Records): Promise<void> {
  return records.orders.update(({ issued }) => {
    const ahead = [...records.hearing.agents.values()].filter(({ agent }) =>
      records.isAhead(agent),
    );
    const unknown = { digest: "", signature: "", assignments: [] };
    return {
      issued: [
        ...issued.filter(({ agent }) => !records.isAhead(agent)),
        ...ahead.map(({ agent, sequence }) => ({ ...unknown, agent, sequence })),
      ],
    };
  });
}

function contentsOfOrder(
  records: Records,
  { keyring, revoked }: Authority,
  agent: Agent,
): Omit<Order, "sequence"> {
  const { nodes, boards } = shareOf(records, agent);
  const common = ({ node, id, release, stage, plan, identity }: (typeof nodes)[number]) => {
    return { node, id, release, stage, plan, identity };
  };
  return {
    version: PROTOCOL_VERSION,
    agent: agent.id,
    nodes: nodes.map((each) => ({
      ...common(each),
      image: each.image,
      ownerKey: Buffer.from(keyring.ownerKey(each.node)).toString("hex"),
    })),
    boards: boards.map((each) => ({ ...common(each), update: each.board?.update?.sealed })),
    admission: admissionOf(keyring),
    revoked: revoked.map(({ id, instance }) => ({ id, instance })),
  };
}
