import { randomBytes, X509Certificate } from "node:crypto";
import { EventEmitter, once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { formatValue, parseValue } from "@ambience/lidl-lang";
import type { ProjectFiles } from "@ambience/manifest-model";
import { onTestFinished } from "vitest";
import { imagesOf, keyring, planOf } from "../../../../kernel/test/support/projects.ts";
import { selfSigned } from "../../../live-cluster/test/support/certificate.ts";
import * as protocol from "../../src/protocol/index.ts";

const { routes } = protocol;
const random = (bytes: number) => randomBytes(bytes).toString("hex");

/** The hub of one agent, over real TLS. Unlike the real one, it sends whatever a test tells it to. */
export class StandInHub {
  readonly agent = random(4);
  readonly signer = new protocol.Signer(keyring);
  readonly contents = new Map<string, Uint8Array>();
  readonly logs: protocol.LogLine[] = [];
  /** Of every request that has come. */
  readonly paths: string[] = [];
  invitation!: protocol.Invitation;
  report: protocol.Report | undefined;
  /** Agents that share it find each other. Tests that run at once must not. */
  admission = random(16);
  /** It hangs up on every request. */
  isAway = false;
  /** It takes the next enrolment, and then does this and does not answer. */
  onEnrolment: (() => void) | undefined;
  readonly #news = new EventEmitter().setMaxListeners(0);
  readonly #replies = new Map<string, protocol.Reply>();
  readonly #requests: ((challenge: string) => protocol.Signed)[] = [];
  #credential: string | undefined;
  #order: protocol.Signed | undefined;
  #sequence = 0;

  static async start(): Promise<StandInHub> {
    const hub = new StandInHub();
    const { certificate, key } = selfSigned();
    const server = createServer({ cert: certificate, key }, (request, response) => {
      hub.#answer(request, response).catch((error) => {
        // An agent that is killed leaves a request unfinished.
        if (error.code !== "ECONNRESET") throw error;
      });
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    hub.invitation = {
      hub: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
      pin: protocol.pinOf(new X509Certificate(certificate)),
      signingKey: hub.signer.publicKey,
      secret: random(16),
    };
    return hub;
  }

  get code(): string {
    return protocol.formatCode(this.invitation);
  }

  keep(bytes: Uint8Array): protocol.Content {
    const content = protocol.contentOf(bytes);
    this.contents.set(content.sha256, bytes);
    return content;
  }

  /** The next order, for these nodes of the project. Its sequence is its release's number too. */
  async draft(files: ProjectFiles, nodes: string[]): Promise<protocol.Order> {
    const sequence = ++this.#sequence;
    const plan = this.keep(Buffer.from(JSON.stringify(planOf(files))));
    const images = await imagesOf(files, { sim: false, replaceable: true, nodes });
    return {
      version: 1,
      agent: this.agent,
      sequence,
      admission: this.admission,
      revoked: [],
      boards: [],
      nodes: images.map(({ node, identity, bytes }) => ({
        ...{ node, id: `${sequence}`, release: sequence, stage: "", plan, identity },
        image: this.keep(bytes.image),
        ownerKey: Buffer.from(keyring.ownerKey(node)).toString("hex"),
      })),
    };
  }

  /** The same assignments, in the next order. */
  again(order: protocol.Order, changes: Partial<protocol.Order>): protocol.Order {
    return { ...order, sequence: ++this.#sequence, ...changes };
  }

  send(order: protocol.Signed): void {
    this.#order = order;
    this.#news.emit("news");
  }

  /** Resolves once none of its nodes is changing any more, and no other is left. */
  give(order: protocol.Order): Promise<protocol.NodeReport[]> {
    this.send(this.signer.sign("order", order));
    return this.until(({ sequence, nodes }) => {
      const isOver = nodes.every(({ state, assignment }) => assignment && state !== "changing");
      return sequence === order.sequence && isOver && nodes;
    });
  }

  /** Resolves with why the agent refuses it. */
  refusalOf(order: protocol.Signed): Promise<string> {
    this.send(order);
    return this.until(({ refusal }) => refusal?.signature === order.signature && refusal.reason);
  }

  async until<T>(find: (report: protocol.Report) => T | false | undefined): Promise<T> {
    for (;;) {
      const found = this.report && find(this.report);
      if (found) return found;
      await once(this.#news, "news");
    }
  }

  /** `sign` may spoil it. */
  request(sign: (challenge: string) => protocol.Signed): void {
    this.#requests.push(sign);
    this.#news.emit("news");
  }

  ask(question: protocol.Question): Promise<protocol.Reply> {
    const id = random(4);
    this.request((challenge) =>
      this.signer.sign("request", { version: 1, id, challenge, question }),
    );
    return this.until(() => this.#replies.get(id));
  }

  /** The value, "error NAME", or why the call was not made. */
  async call(node: string, target: string, values = {}): Promise<unknown> {
    const [instance = "", procedure = ""] = target.split(".");
    const call = { node, instance, procedure, with: formatValue(values), withinMicros: 60e6 };
    const reply = await this.ask({ type: "call", ...call });
    if (reply.type === "result") return parseValue(reply.value);
    return reply.type === "error" ? `error ${reply.error}` : reply;
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url ?? "";
    this.paths.push(path);
    const refuse = (status: number, error: string) =>
      void response.writeHead(status).end(JSON.stringify({ error }));
    if (this.isAway) return void response.destroy();
    if (path === routes.enrol) {
      const { secret, credential } = protocol.enrolRequest.parse(await json(request));
      if (secret === this.invitation.secret) this.#credential ??= credential;
      if (credential !== this.#credential) return refuse(403, "This code has been used.");
      const mishap = this.onEnrolment;
      this.onEnrolment = undefined;
      if (!mishap) {
        return void response.end(JSON.stringify({ version: 1, agent: this.agent, nodes: [] }));
      }
      mishap();
      return void response.destroy();
    }
    if (request.headers.authorization !== `Bearer ${this.#credential}`) {
      return refuse(401, "Unknown.");
    }
    if (path === routes.poll) return this.#hold(protocol.poll.parse(await json(request)), response);
    if (path === routes.report) {
      this.report = protocol.report.parse(await json(request));
      this.logs.push(...this.report.logs);
      for (const { id, reply } of this.report.replies) this.#replies.set(id, reply);
      this.#news.emit("news");
      return void response.writeHead(204).end();
    }
    const bytes = this.contents.get(path.slice(routes.contents.length));
    return bytes ? void response.end(bytes) : refuse(404, "There is no such content.");
  }

  async #hold({ seen, challenge }: protocol.Poll, response: ServerResponse): Promise<void> {
    const unseen = () => (this.#order?.signature === seen ? undefined : this.#order);
    while (!unseen() && this.#requests.length === 0) {
      await once(this.#news, "news");
      if (response.destroyed || this.isAway) return void response.destroy();
    }
    const requests = this.#requests
      .splice(0, protocol.limits.requests)
      .map((sign) => sign(challenge));
    response.end(JSON.stringify({ version: 1, order: unseen(), requests }));
  }
}
