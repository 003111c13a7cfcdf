// How the studio and the commands reach a project's hub, whichever process it is in.

import { request as httpRequest, type IncomingMessage } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import type { Failure, FieldState } from "@ambience/studio-api";
import { z } from "zod";
import { Refusal } from "../../refusal.ts";
import { hubFolder, KeptFile } from "../records/kept-file.ts";

/** The port is on loopback. Only the project's user can read the token. */
const control = z.object({ pid: z.int(), port: z.int().min(1).max(65535), token: z.string() });
type Control = z.infer<typeof control>;

export const controlFile = (folder: string) => new KeptFile(folder, "control.json", control);

export const greetingPath = "/hub";
const greetingMillis = 3000;

/** The hub went away, and what was asked may or may not have been done. */
export class HubGone extends Refusal {
  constructor() {
    super(409, "The hub stopped before it answered.");
  }
}

export class HubClient {
  readonly #control: Control;

  /** Undefined if none runs, though one that was killed or a copied folder has left its file. */
  static async find(root: string): Promise<HubClient | undefined> {
    const found = await controlFile(await hubFolder(root))
      .read()
      .catch(() => undefined);
    if (!found) return undefined;
    const client = new HubClient(found);
    const patience = AbortSignal.timeout(greetingMillis);
    const greeting = await client
      .ask<{ root?: string } | null>("GET", greetingPath, undefined, patience)
      .catch(() => undefined);
    // One that is only slow still has the project.
    return greeting?.root === root || (patience.aborted && isAlive(found.pid)) ? client : undefined;
  }

  private constructor(found: Control) {
    this.#control = found;
  }

  get pid(): number {
    return this.#control.pid;
  }

  /** Rejects with the hub's refusal. Not `fetch`, which gives up on a long wait. */
  async open(method: string, path: string, body?: unknown, signal?: AbortSignal) {
    const { port, token } = this.#control;
    const text = body === undefined ? "" : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${token}`,
      "content-length": Buffer.byteLength(text),
      ...(text && { "content-type": "application/json" }),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      httpRequest({ host: "127.0.0.1", port, method, path, headers, signal, agent: false }, resolve)
        .on("error", () => reject(new HubGone()))
        .end(text);
    });
    const { statusCode = 500 } = response;
    if (statusCode < 400) return response;
    const { message } = await bodyOf<Failure>(response);
    throw new Refusal(statusCode < 500 ? statusCode : 409, message);
  }

  async ask<T>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<T> {
    return bodyOf(await this.open(method, path, body, signal));
  }

  state(): Promise<FieldState> {
    return this.ask("GET", "/api/field");
  }

  /** Of an answer that has one JSON value a line. */
  async *lines<T>(method: string, path: string, body?: unknown, signal?: AbortSignal) {
    const input = await this.open(method, path, body, signal);
    try {
      for await (const line of createInterface({ input })) yield JSON.parse(line) as T;
    } catch {
      throw new HubGone();
    } finally {
      input.destroy();
    }
  }
}

function bodyOf<T>(response: IncomingMessage): Promise<T> {
  return json(response).catch(() => Promise.reject(new HubGone())) as Promise<T>;
}

function isAlive(pid: number): boolean {
  try {
    // Signal 0 is never sent: it only asks whether the process is there.
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
