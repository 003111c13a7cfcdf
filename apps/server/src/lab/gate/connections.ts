import type { Writable } from "node:stream";
import { Refusal } from "../../refusal.ts";
import type { LabLimits } from "../limits.ts";

/** A socket, or a request that has not been answered in full. */
export interface Connection {
  /** A person's id, or a visitor's address. */
  asker: string;
  /** The cookie. */
  session?: string;
  /** The id, of a project or a share, that it came by. */
  via?: string;
  kind: "socket" | "builds" | "gradings" | "downloads" | "request";
  stream: Writable;
}

/** What is open, so that it can be counted, and cut when the right to it ends. */
export class Connections {
  readonly #byAsker = new Map<string, Set<Connection>>();
  readonly #limits: LabLimits;
  readonly #onPresence: (asker: string) => void;

  constructor(limits: LabLimits, onPresence: (asker: string) => void) {
    this.#limits = limits;
    this.#onPresence = onPresence;
  }

  add(connection: Connection): void {
    const { asker, kind, stream } = connection;
    if (stream.closed) return;
    const open = this.#byAsker.get(asker) ?? new Set();
    const { connections } = this.#limits;
    if (open.size >= connections) {
      throw new Refusal(429, `You have ${connections} connections open. Close some tabs.`);
    }
    const most = kind === "socket" || kind === "request" ? connections : this.#limits[kind];
    if ([...open].filter((each) => each.kind === kind).length >= most) {
      throw new Refusal(429, `${most} of your ${kind} are waiting already. Try again soon.`);
    }
    this.#byAsker.set(asker, open.add(connection));
    if (kind === "socket") this.#onPresence(asker);
    stream.once("close", () => {
      open.delete(connection);
      if (open.size === 0) this.#byAsker.delete(asker);
      if (kind === "socket") this.#onPresence(asker);
    });
  }

  isOnline(personId: string): boolean {
    return [...(this.#byAsker.get(personId) ?? [])].some(({ kind }) => kind === "socket");
  }

  /** Plain requests are left to finish: among them is the one that asks for this. */
  cut(isEnded: (connection: Connection) => boolean): void {
    for (const connection of [...this.#byAsker.values()].flatMap((open) => [...open])) {
      if (connection.kind !== "request" && isEnded(connection)) connection.stream.destroy();
    }
  }
}
