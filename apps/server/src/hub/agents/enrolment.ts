// Who the agents are: codes, enrolling, and which nodes each may run.

import { randomBytes } from "node:crypto";
import { type EnrolRequest, limits, nodeName, sha256Of } from "@ambience/agent/protocol";
import { Refusal } from "../../refusal.ts";
import { hubLimits } from "../limits.ts";
import type { Records } from "../records/records.ts";
import type { Agent, Roster } from "../records/shapes.ts";

const isOpen = ({ expiresAt }: Roster["codes"][number]) => expiresAt > Date.now();

export async function issueCode(
  records: Records,
  terms: Pick<Agent, "nodes" | "url" | "pin">,
  lastsSeconds = hubLimits.usualCodeSeconds,
): Promise<{ secret: string; expiresAt: number }> {
  if (lastsSeconds > hubLimits.longestCodeSeconds) {
    throw new Refusal(400, "An enrolment code lasts at most a week.");
  }
  const secret = randomBytes(16).toString("hex");
  const expiresAt = Date.now() + lastsSeconds * 1000;
  await records.roster.update((roster) => {
    refuseUnfit(records, terms.nodes);
    // The newest code for a node wins, which is also how to take back one that has leaked.
    const codes = withoutCodesFor(terms.nodes, roster.codes);
    if (codes.length >= hubLimits.openCodes) {
      throw new Refusal(429, `${hubLimits.openCodes} enrolment codes are waiting to be used.`);
    }
    return { codes: [...codes, { ...terms, secretHash: sha256Of(secret), expiresAt }] };
  });
  return { secret, expiresAt };
}

/** An agent whose first answer was lost may ask again. */
export async function enrol(records: Records, request: EnrolRequest): Promise<Agent> {
  const secretHash = sha256Of(request.secret);
  const credentialHash = sha256Of(request.credential);
  await records.roster.update(({ agents, codes }) => {
    const code = codes.find((each) => each.secretHash === secretHash && isOpen(each));
    if (!code || agents.some((each) => each.credentialHash === credentialHash)) return undefined;
    if (agents.length >= hubLimits.agents) {
      throw new Refusal(409, `A hub has at most ${hubLimits.agents} agents.`);
    }
    const { nodes, url, pin } = code;
    refuseUnfit(records, nodes);
    const id = unusedName(request.hostname, agents);
    const agent = { id, nodes, url, pin, secretHash, credentialHash, enrolledAt: Date.now() };
    return {
      agents: [...releasing(nodes, agents), agent],
      codes: codes.filter((each) => each !== code),
    };
  });
  const agent = agentWith(records, request.credential);
  if (agent?.secretHash === secretHash) return agent;
  throw new Refusal(
    403,
    "This code has been used, has expired or was replaced. `ambience hub enrol` makes another.",
  );
}

/** Hashes are compared, so the time that it takes tells nothing of a credential. */
export function agentWith(records: Records, credential: string): Agent | undefined {
  const hash = sha256Of(credential);
  return records.roster.value.agents.find(({ credentialHash }) => credentialHash === hash);
}

export function giveNodes(records: Records, id: string, wanted: string[]): Promise<void> {
  return records.roster.update(({ agents, codes }) => {
    const agent = named(agents, id);
    const nodes = [...new Set([...agent.nodes, ...wanted])];
    refuseUnfit(records, nodes, id);
    return {
      agents: releasing(nodes, agents).map((each) => (each.id === id ? { ...each, nodes } : each)),
      codes: withoutCodesFor(nodes, codes),
    };
  });
}

export async function removeAgent(records: Records, id: string): Promise<void> {
  await records.roster.update(({ agents }) => {
    const agent = named(agents, id);
    return { agents: agents.filter((each) => each !== agent) };
  });
  // A later agent may get its name.
  records.hearing.forgetAgent(id);
  await records.orders.update(({ issued }) => ({
    issued: issued.filter(({ agent }) => agent !== id),
  }));
}

/** A node that is deployed stays with its agent, or two would run it. */
function refuseUnfit(records: Records, nodes: string[], taker?: string): void {
  if (nodes.length === 0 || nodes.length > limits.nodes) {
    throw new Refusal(400, `An agent has from 1 to ${limits.nodes} nodes.`);
  }
  for (const node of nodes) {
    if (!nodeName.safeParse(node).success) {
      throw new Refusal(400, `${JSON.stringify(node)} is not a node's name.`);
    }
    const holder = records.agentOf(node)?.id;
    if (holder === undefined || holder === taker) continue;
    if (records.assignmentOf(node) || records.running) {
      throw new Refusal(
        409,
        `The agent ${holder} runs ${node}. To replace it, stop it, and remove it with \`ambience hub remove ${holder}\`.`,
      );
    }
  }
}

function releasing(nodes: string[], agents: Agent[]): Agent[] {
  return agents.map((each) => ({
    ...each,
    nodes: each.nodes.filter((node) => !nodes.includes(node)),
  }));
}

function withoutCodesFor(nodes: string[], codes: Roster["codes"]): Roster["codes"] {
  return codes.filter((code) => isOpen(code) && !code.nodes.some((node) => nodes.includes(node)));
}

function named(agents: Agent[], id: string): Agent {
  const agent = agents.find((each) => each.id === id);
  if (agent) return agent;
  const known = agents.map((each) => each.id).join(", ") || "none";
  throw new Refusal(404, `There is no agent ${JSON.stringify(id)}. The hub has: ${known}.`);
}

function unusedName(hostname: string, agents: Agent[]): string {
  const name = /[A-Za-z\d][\w-]{0,39}/.exec(hostname)?.[0] ?? "agent";
  for (let count = 1; ; count++) {
    const id = count === 1 ? name : `${name}-${count}`;
    if (!agents.some((each) => each.id === id)) return id;
  }
}
