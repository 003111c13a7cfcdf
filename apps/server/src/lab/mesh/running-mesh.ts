import { credentialsFor, Keyring, mint } from "@ambience/caplets";
import type { ImageBuilder } from "@ambience/image-builder";
import { ConfinedNodes } from "@ambience/live-cluster";
import { findProcedure, idOf } from "@ambience/manifest-model";
import type { AnswerEvent, ExportCall, Seat } from "@ambience/studio-api";
import { toBase64 } from "../../http/sockets.ts";
import type { Venue, VenueHosting } from "../../live/venue.ts";
import { type Drawing, refusalOf } from "./drawing.ts";
import type { LiveLimits } from "./limits.ts";
import { nodesOf } from "./seats.ts";

const callMicros = 5_000_000;
/** Everyone hears of a change, so those that come close together are told as one. */
const newsMillis = 100;

export interface MeshOptions {
  drawing: Drawing;
  key: Uint8Array;
  builder: Pick<ImageBuilder, "build">;
  /** Whose turn its build takes. */
  tenant: string;
  limits: LiveLimits;
}

type Tab = Parameters<Venue["host"]>[0];

interface Sitter {
  seat: Seat;
  tab: Tab;
  life: AbortController;
  isPresent: boolean;
  boards: string[];
  openCalls: number;
}

/** A class mesh while it runs: the teacher's nodes in the sandbox, and the links to each seat's tab. */
export class RunningMesh {
  /** Rejects if its nodes cannot be built or started. */
  readonly started: Promise<void>;
  readonly #options: MeshOptions;
  readonly #life = new AbortController();
  /** By each node of their seats. */
  readonly #sitters = new Map<string, Sitter>();
  #hosted: string[] = [];
  #nodes: ConfinedNodes | undefined;
  #news: NodeJS.Timeout | undefined;
  #idle: NodeJS.Timeout | undefined;

  constructor(options: MeshOptions) {
    this.#options = options;
    this.started = this.#start();
    this.started.catch(({ message }) => this.stop(message));
    this.#noteChange();
  }

  get signal(): AbortSignal {
    return this.#life.signal;
  }

  get up(): string[] {
    const present = [...new Set(this.#sitters.values())].filter(({ isPresent }) => isPresent);
    return [...this.#hosted, ...present.flatMap(({ seat, boards }) => [seat.node, ...boards])];
  }

  /** All that the seat's tab can do to the mesh. Whatever it sends comes from the seat's nodes. */
  hostSeat(seat: Seat, tab: Tab): VenueHosting {
    const life = new AbortController();
    const sitter: Sitter = { seat, tab, life, isPresent: false, boards: [], openCalls: 0 };
    const speaksFor = (node: string) => this.#sitters.get(node) === sitter;
    const refuse = () =>
      Promise.reject(new Error("The whole class shares that. Break it in the simulator."));
    const change = (changes: Partial<Sitter>) => {
      Object.assign(sitter, changes);
      this.#noteChange();
    };
    return {
      signal: life.signal,
      start: async () => {
        await this.started;
        for (const signal of [this.signal, life.signal]) signal.throwIfAborted();
        for (const node of nodesOf(seat)) this.#sitters.set(node, sitter);
        tab.onPeers(this.up);
      },
      // Nobody owns the teacher's nodes, and a tab reaches its own without us.
      sendOwner() {},
      carry: (node, ...bytes) => speaksFor(node) && this.#nodes?.carry(node, ...bytes),
      sendFrame: (node, ...frame) => speaksFor(node) && this.#nodes?.sendFrame(node, ...frame),
      setCut: refuse,
      restart: refuse,
      notePresence: (isPresent) => change({ isPresent }),
      noteBoards: (connected) =>
        change({ boards: seat.boards.filter((it) => connected.includes(it)) }),
      call: (call) => this.#call(sitter, call),
      stop: async () => {
        life.abort(new Error("You have left the class mesh."));
        for (const node of nodesOf(seat).filter(speaksFor)) this.#sitters.delete(node);
        this.#noteChange();
      },
    };
  }

  async stop(message: string): Promise<void> {
    this.#life.abort(new Error(message));
    for (const { life } of [...this.#sitters.values()]) life.abort(this.signal.reason);
    clearTimeout(this.#news);
    clearTimeout(this.#idle);
    await this.#nodes?.stop();
  }

  async #start(): Promise<void> {
    const { drawing, key: projectKey, builder, tenant, limits } = this.#options;
    const { plan, files, seats } = drawing;
    const { signal } = this;
    const seated = seats.flatMap(nodesOf);
    const hosted = plan.nodes.map(({ name }) => name).filter((name) => !seated.includes(name));
    const built = await builder.build({
      plan,
      files,
      sim: false,
      projectKey,
      nodes: hosted,
      signal,
      tenant,
    });
    if (!built.ok) throw refusalOf(built.diagnostics);
    signal.throwIfAborted();
    const browserOf = (node: string) => this.#sitters.get(node)?.tab.browser;
    const nodes = new ConfinedNodes({
      plan,
      images: new Map(built.images.map(({ node, bytes }) => [node, bytes.image])),
      bytesPerSecond: limits.meshBytesPerSecond,
      onOwner() {},
      onLine: (node, network, bytes) => browserOf(node)?.onLine(node, network, bytes),
      onFrame: (node, ...frame) => browserOf(node)?.onFrame?.(...frame),
    });
    this.#nodes = nodes;
    nodes.signal.addEventListener("abort", () => this.stop(nodes.signal.reason.message));
    await nodes.start();
    this.#hosted = hosted;
  }

  /** The token is made here and never leaves, so a seat that is freed keeps no right to call. */
  async #call(sitter: Sitter, { id, instance, ...asked }: ExportCall): Promise<AnswerEvent> {
    const { drawing, key, limits } = this.#options;
    const refuse = (refusal: string): AnswerEvent => ({ type: "answer", id, refusal });
    const exported = drawing.plan.exports.find((each) => each.instance === instance);
    const procedure = findProcedure(drawing.plan, instance, asked.procedure);
    if (!exported || !procedure || !this.#nodes) {
      return refuse("That is not on your seat, and the class mesh does not export it.");
    }
    const home = exported.path.at(-1) ?? "";
    if (!this.up.includes(home)) return refuse(`${home} is not connected to the class mesh.`);
    if (sitter.openCalls >= limits.openCalls) return { type: "answer", id, error: "busy" };
    const bytes = Buffer.from(asked.data, "base64");
    if (bytes.length > limits.argumentBytes) return { type: "answer", id, error: "too_large" };

    const call = { instance: idOf(instance), procedure: procedure.fingerprint, arguments: bytes };
    const token = mint(new Keyring(key), instance);
    const credentials = credentialsFor(token, { ...call, sourceNode: idOf(exported.via) });
    sitter.openCalls++;
    const answer = await this.#nodes.callAsGuest(exported.via, {
      ...call,
      credentials,
      withinMicros: callMicros,
    });
    sitter.openCalls--;
    return {
      type: "answer",
      id,
      ...(answer.ok ? { data: toBase64(answer.result) } : { error: answer.error }),
    };
  }

  #noteChange(): void {
    if (this.signal.aborted) return;
    this.#news ??= setTimeout(() => {
      this.#news = undefined;
      const { up } = this;
      for (const { tab } of new Set(this.#sitters.values())) tab.onPeers(up);
    }, newsMillis);
    clearTimeout(this.#idle);
    if (this.#sitters.size > 0) return;
    const rest = () => this.stop("The class mesh was resting. Press Restart to wake it.");
    this.#idle = setTimeout(rest, this.#options.limits.idleMinutes * 60_000);
  }
}
