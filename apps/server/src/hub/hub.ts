import { formatCode } from "@ambience/agent/protocol";
import type { Enrolment, EnrolmentRequest, FieldState, HubAddress } from "@ambience/studio-api";
import { followRevoked, listRevoked, type ProjectFolder } from "../project/index.ts";
import type { ListenerWishes } from "./agents/address.ts";
import { answerAgent } from "./agents/desk.ts";
import { giveNodes, issueCode, removeAgent } from "./agents/enrolment.ts";
import { type Listener, listenForAgents } from "./agents/listener.ts";
import { Logs } from "./agents/logs.ts";
import { orderFor } from "./agents/orders.ts";
import { Questions } from "./agents/questions.ts";
import { openAuthority } from "./authority.ts";
import type { HubContext } from "./context.ts";
import { News } from "./news.ts";
import { Records } from "./records/records.ts";
import { Previews } from "./rollouts/previews.ts";
import { Rollouts } from "./rollouts/rollouts.ts";
import { stateOf } from "./state.ts";

/** The most that a killed hub forgets of when its nodes were heard. */
const saveHearingMillis = 5000;
const tellRevokedMillis = 10_000;

export interface HubOptions {
  listener?: ListenerWishes | undefined;
  /** The runner's name. By default, the builder picks one. */
  runner?: string | undefined;
}

/** A project's hub. Whoever opens one must know that no other is running. */
export class Hub {
  readonly context: HubContext;
  readonly previews: Previews;
  readonly rollouts: Rollouts;
  readonly #root: string;
  readonly #listener: Listener;
  readonly #life: AbortController;
  readonly #saving: NodeJS.Timeout;

  static async open(folder: ProjectFolder, options: HubOptions): Promise<Hub> {
    const records = await Records.open(folder.root);
    const authority = await openAuthority(folder.root, records);
    await records.check();
    const life = new AbortController();
    const [news, forAgents] = [new News(), new News()];
    const parts = { questions: new Questions(forAgents), logs: new Logs(), news, forAgents };
    const context = { records, authority, ...parts, signal: life.signal };
    const listener = await listenForAgents(records.folder, options.listener ?? {}, (request) =>
      answerAgent(context, request),
    );
    const hub = new Hub(folder, options, context, listener, life);
    const onList = (revoked: typeof authority.revoked) => {
      authority.revoked = revoked;
      forAgents.tell();
    };
    await followRevoked(folder.root, life.signal, onList, records.noteProblem).catch(
      records.noteProblem,
    );
    hub.rollouts.resume();
    return hub;
  }

  private constructor(
    folder: ProjectFolder,
    { runner }: HubOptions,
    context: HubContext,
    listener: Listener,
    life: AbortController,
  ) {
    this.context = context;
    this.previews = new Previews(context, folder, runner);
    this.rollouts = new Rollouts(context);
    this.#root = folder.root;
    this.#listener = listener;
    this.#life = life;
    this.#saving = setInterval(() => void this.#saveHearing(), saveHearingMillis);
  }

  get address(): HubAddress {
    return this.#listener.address;
  }

  get state(): FieldState {
    const { address, pin } = this.#listener;
    return stateOf(this.context.records, { address, pin, progress: this.rollouts.progress });
  }

  async invite({ nodes: asked, lastsSeconds }: EnrolmentRequest): Promise<Enrolment> {
    const { records, authority } = this.context;
    const { address, pin } = this.#listener;
    const nodes = [...new Set(asked)];
    const terms = { nodes, url: address.url, pin };
    const { secret, expiresAt } = await issueCode(records, terms, lastsSeconds);
    const signingKey = authority.signer.publicKey;
    const code = formatCode({ hub: address.url, pin, signingKey, secret });
    return { code, command: `ambience agent --enrol ${code}`, nodes, expiresAt, hub: address };
  }

  async giveNodes(agent: string, nodes: string[]): Promise<void> {
    await giveNodes(this.context.records, agent, nodes);
    this.#tellAll();
  }

  async removeAgent(agent: string): Promise<void> {
    await removeAgent(this.context.records, agent);
    this.#tellAll();
  }

  /** Gives the agents that have not taken the project's list within a few seconds. */
  async spreadRevoked(): Promise<string[]> {
    const { records, authority, news, signal } = this.context;
    authority.revoked = await listRevoked(this.#root);
    for (const agent of records.roster.value.agents) await orderFor(records, authority, agent);
    this.#tellAll();
    const ids = records.roster.value.agents.map(({ id }) => id);
    const isBehind = (id: string) =>
      !records.hearing.greeted.has(id) ||
      records.hearing.agents.get(id)?.sequence !== records.issuedTo(id)?.sequence;
    const isAwaited = (id: string) =>
      isBehind(id) && !records.hearing.isAway(id) && !records.isAhead(id);
    await news.until(() => !ids.some(isAwaited), tellRevokedMillis, signal);
    return ids.filter(isBehind);
  }

  /** The nodes run on, and a rollout goes on under the next hub. */
  async close(): Promise<void> {
    this.#life.abort(new Error("The hub has stopped."));
    clearInterval(this.#saving);
    this.#listener.close();
    await Promise.all([this.previews.close(), this.rollouts.halted()]);
    await this.context.records.settled();
    await this.#saveHearing();
  }

  #saveHearing(): Promise<void> {
    const { records } = this.context;
    return records.hearing.save().catch(records.noteProblem);
  }

  #tellAll(): void {
    this.context.forAgents.tell();
    this.context.news.tell();
  }
}
