import { randomBytes } from "node:crypto";
import * as protocol from "@ambience/agent/protocol";
import type { BuiltPreview, Enrolment, FieldState } from "@ambience/studio-api";
import { expect, onTestFinished } from "vitest";
import { HubClient } from "../../../../packages/agent/src/hub/client.ts";
import { serve } from "../support/studio.ts";

const { routes, limits, PROTOCOL_VERSION: version } = protocol;
const machine = "0".repeat(32);

export async function refusal(status: number, answer: Promise<Response>): Promise<string> {
  const response = await answer;
  expect(response.status).toBe(status);
  return (await response.json()).message;
}

/** The studio's server, with what its page asks of a field. */
export async function studioOn(root: string) {
  const studio = await serve(root);
  const post = (path: string, body: object = {}) => studio.send("POST", `/api/field/${path}`, body);
  const state = async (): Promise<FieldState> => (await studio.get("/api/field")).json();
  const invite = async (nodes: string[], lastsSeconds?: number): Promise<Enrolment> =>
    (await post("enrolments", { nodes, lastsSeconds })).json();

  async function preview(request: object = {}): Promise<BuiltPreview> {
    const events = (await (await post("previews", request)).text()).trim().split("\n");
    const last = JSON.parse(events.at(-1) ?? "");
    if (last.type !== "preview") throw new Error(JSON.stringify(last));
    return last;
  }

  async function when(isSo: (state: FieldState) => unknown): Promise<FieldState> {
    const { socket, next } = await studio.connect<FieldState>("/api/field/changes");
    return next((each) => Boolean(isSo(each))).finally(() => socket.close());
  }

  async function rollOut(shown?: BuiltPreview): Promise<FieldState> {
    const { id } = shown ?? (await preview());
    const started = await post("rollouts", { preview: id, settleMicros: 0 });
    expect(started.status, await started.text()).toBe(200);
    return when(({ rollout }) =>
      /finished|rolled-back/.test(rollout?.progress.journal.state ?? ""),
    );
  }
  return { ...studio, post, state, invite, preview, when, rollOut };
}

/** The agents' end of the protocol, over pinned TLS. It runs nothing, and says that all is well. */
export function standIn({ code }: Enrolment, { emulatesBoards = false } = {}) {
  const { secret, signingKey, ...address } = protocol.parseCode(code);
  const credential = randomBytes(32).toString("hex");
  const client = new HubClient({ ...address, credential });
  const life = new AbortController();
  const { signal } = life;
  const stop = () => {
    life.abort();
    client.close();
  };
  onTestFinished(stop);
  let seen: string | undefined;

  const agent = {
    client,
    signal,
    stop,
    order: undefined as protocol.Order | undefined,
    /** What a board announces, and the last sequence that it took. It is flashed by setting this. */
    board: undefined as { identity: string; sequence: number } | undefined,
    enrol: (hostname = "field.example") =>
      client.ask(
        routes.enrol,
        { version, secret, credential, hostname, machine },
        protocol.enrolled,
        signal,
      ),
    fetch: (content: protocol.Content) => client.fetch(content, signal),

    async report(more: Partial<protocol.Report> = {}): Promise<void> {
      const { nodes = [], boards = [], sequence = 0 } = agent.order ?? {};
      const hosted = nodes.filter(({ node }) => !boards.some((board) => board.node === node));
      const reports = [...hosted, ...boards].map((each): protocol.NodeReport => {
        const { node, id: assignment, release, stage } = each;
        const heard = boards.includes(each) ? agent.board : { identity: each.identity };
        const isThere = heard?.identity === each.identity;
        return {
          ...{
            node,
            assignment,
            groups: [],
            crashes: [],
            ...(heard && { ...heard, heardAgoMillis: 0 }),
          },
          state: isThere ? "running" : "changing",
          reached: isThere ? { release, stage, identity: each.identity } : undefined,
        };
      });
      const rest = { version, machine, emulatesBoards, logs: [], replies: [] };
      await client.tell(routes.report, { ...rest, sequence, nodes: reports, ...more }, signal);
    },

    /** One poll, and the report on it. */
    async turn(): Promise<void> {
      const poll = { version, challenge: randomBytes(16).toString("hex"), seen };
      const { order, requests } = await client.ask(routes.poll, poll, protocol.pollAnswer, signal);
      if (order) agent.order = protocol.openSigned(signingKey, "order", order, protocol.order);
      seen = order?.signature ?? seen;
      const replies = requests.map((each) => {
        const { id } = protocol.openSigned(signingKey, "request", each, protocol.request);
        return { id, reply: { type: "refused", reason: "It is a stand-in." } as const };
      });
      await agent.report({ replies });
    },

    /** Enrols, and then takes turns until it is stopped or the hub is. */
    async run(): Promise<typeof agent> {
      await agent.enrol();
      await agent.report();
      const takeTurns = async () => {
        while (!signal.aborted) await agent.turn();
      };
      const reporting = setInterval(() => agent.report().catch(() => {}), limits.reportMillis);
      const stopReporting = () => clearInterval(reporting);
      takeTurns().then(stopReporting, stopReporting);
      return agent;
    },
  };
  return agent;
}
