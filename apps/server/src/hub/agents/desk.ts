// The hub's end of the agents' protocol. These four routes are all that its listener serves.

import type { IncomingMessage } from "node:http";
import * as protocol from "@ambience/agent/protocol";
import { HttpFailure, type HttpReply, readBody } from "@ambience/live-cluster";
import type { ZodType } from "zod";
import { Refusal, unauthenticated } from "../../refusal.ts";
import type { HubContext } from "../context.ts";
import type { Agent } from "../records/shapes.ts";
import { agentWith, enrol } from "./enrolment.ts";
import { mayFetch, orderFor, watcherOf } from "./orders.ts";

const { routes, limits, PROTOCOL_VERSION: version } = protocol;
/** Of the one request that a stranger may send. */
const maxEnrolBytes = 4096;

export function answerAgent(hub: HubContext, request: IncomingMessage): Promise<HttpReply> {
  return route(hub, request).catch((error: Error) => {
    if (error instanceof HttpFailure) return failure(error.reply.status, error.message);
    if (error instanceof Refusal) {
      return { ...failure(error.statusCode, error.message), headers: error.headers };
    }
    if (error instanceof protocol.ProtocolError) return failure(400, error.message);
    // One that hangs up halfway is no fault of the hub's.
    if (!request.socket.destroyed) hub.records.noteProblem(error);
    return failure(500, "The hub failed. `ambience hub status` says why.");
  });
}

const json = (value: object, status = 200): HttpReply => ({ status, body: JSON.stringify(value) });
const failure = (status: number, error: string) => json({ error }, status);

async function route(hub: HubContext, request: IncomingMessage): Promise<HttpReply> {
  const { method, url = "" } = request;
  const read = async <T>(shape: ZodType<T>, what: string, most: number = limits.messageBytes) =>
    protocol.parseMessage(shape, String(await readBody(request, most)), what);

  if (method === "POST" && url === routes.enrol) {
    const asked = await read(protocol.enrolRequest, "The enrolment", maxEnrolBytes);
    const { id, nodes } = await enrol(hub.records, asked);
    hub.news.tell();
    return json({ version, agent: id, nodes } satisfies protocol.Enrolled);
  }
  // Asked again after each wait, as the agent may have been removed or given more nodes.
  const asker = () => authenticate(hub, request);
  if (method === "GET" && url.startsWith(routes.contents)) {
    return sendContent(hub, asker(), url.slice(routes.contents.length));
  }
  if (method === "POST" && url === routes.poll) {
    asker();
    return json(await hold(hub, asker, await read(protocol.poll, "The poll"), request));
  }
  if (method === "POST" && url === routes.report) {
    asker();
    const report = await read(protocol.report, "The report");
    takeReport(hub, asker(), report);
    return json({ version });
  }
  throw new Refusal(404, "There is nothing at this address.");
}

function authenticate({ records }: HubContext, { headers }: IncomingMessage): Agent {
  const agent = agentWith(records, /^Bearer +(\w+)$/i.exec(headers.authorization ?? "")?.[1] ?? "");
  if (agent) return agent;
  throw unauthenticated("Bearer", "The hub does not know this agent. It may have been removed.");
}

async function sendContent(hub: HubContext, agent: Agent, sha256: string): Promise<HttpReply> {
  if (!mayFetch(hub.records, agent, sha256)) {
    // It may still be fetching for an older order. Its refusal must not be taken for one of the latest.
    await orderFor(hub.records, hub.authority, agent);
    throw new Refusal(404, "This agent's order names no such content.");
  }
  const body = await hub.records.objects.get(sha256).catch((error) => {
    hub.records.noteProblem(error);
    hub.news.tell();
    throw error;
  });
  return { status: 200, body, headers: { "Content-Type": "application/octet-stream" } };
}

/** Answers once there is something to say. */
async function hold(
  hub: HubContext,
  asker: () => Agent,
  { challenge, seen }: protocol.Poll,
  { socket }: IncomingMessage,
): Promise<protocol.PollAnswer> {
  const { records, authority, questions } = hub;
  const { id } = asker();
  const hangUp = new AbortController();
  const onClose = () => {
    hangUp.abort();
    records.hearing.hungUp.add(id);
    hub.news.tell();
  };

  async function look(): Promise<protocol.PollAnswer | undefined> {
    const latest = await orderFor(records, authority, asker());
    const order = latest?.signature === seen ? undefined : latest;
    const requests = (hangUp.signal.aborted ? [] : questions.handOver(id)).map((each) =>
      authority.signer.sign("request", { version, challenge, ...each } satisfies protocol.Request),
    );
    return order || requests.length > 0 ? { version, order, requests } : undefined;
  }

  socket.once("close", onClose);
  try {
    const answer = await hub.forAgents.until(look, limits.holdMillis, hangUp.signal);
    return answer ?? { version, requests: [] };
  } finally {
    socket.off("close", onClose);
  }
}

function takeReport(hub: HubContext, agent: Agent, report: protocol.Report): void {
  const { records } = hub;
  const isOwn = ({ node }: { node: string }) => watcherOf(records, node)?.id === agent.id;
  const isNew =
    !records.hearing.greeted.has(agent.id) ||
    records.hearing.agents.get(agent.id)?.emulatesBoards !== report.emulatesBoards;
  // First without its nodes, for whether it emulates boards decides which are its own.
  if (isNew) records.hearing.noteReport(agent.id, { ...report, nodes: [] });
  records.hearing.noteReport(agent.id, { ...report, nodes: report.nodes.filter(isOwn) });
  for (const line of report.logs) {
    if (agent.nodes.includes(line.node) || isOwn(line)) hub.logs.add(line);
  }
  for (const { id, reply } of report.replies) hub.questions.answer(agent.id, id, reply);
  if (isNew) hub.forAgents.tell();
  hub.news.tell();
}
