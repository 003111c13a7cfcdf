import { once } from "node:events";
import type { ClientRequestArgs, IncomingMessage } from "node:http";
import { Agent, request } from "node:https";
import type { Duplex } from "node:stream";
import { type ConnectionOptions, connect } from "node:tls";
import { errorCode, messageOf } from "@ambience/basics";
import type { z } from "zod";
import {
  type Content,
  clipped,
  failure,
  limits,
  ProtocolError,
  parseMessage,
  pinOf,
  routes,
} from "../protocol/index.ts";

const connectMillis = 10_000;
/** A NAT may drop a connection without a word. */
const silenceMillis = limits.holdMillis + 10_000;

/** The hub could not be reached, or could not answer just now. */
export class HubAway extends Error {}

/** The hub has answered, and said no. */
export class HubRefusal extends Error {}

/** Hands over a connection only once its far end has shown the pinned key. */
class PinnedConnections extends Agent {
  readonly #pin: string;
  readonly #opening = new Set<Duplex>();

  constructor(pin: string) {
    super({ keepAlive: true });
    this.#pin = pin;
  }

  override createConnection(
    options: ClientRequestArgs,
    done?: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    const { host, port, servername } = options as ConnectionOptions;
    // The pin stands in for an authority, a name and dates, so a wrong clock does no harm.
    const socket = connect({
      host,
      port,
      servername,
      rejectUnauthorized: false,
      minVersion: "TLSv1.3",
    });
    const timer = setTimeout(() => socket.destroy(new Error("it does not answer")), connectMillis);
    this.#opening.add(socket);
    once(socket, "secureConnect")
      .then(() => {
        const certificate = socket.getPeerX509Certificate();
        if (certificate && pinOf(certificate) === this.#pin) return null;
        socket.destroy();
        return new Error("its certificate is not the one that the enrolment code named");
      })
      .catch((error: Error) => error)
      .then((error) => {
        clearTimeout(timer);
        this.#opening.delete(socket);
        done?.(error, socket);
      });
  }

  override destroy(): void {
    for (const socket of this.#opening) socket.destroy(new Error("the agent is stopping"));
    super.destroy();
  }
}

export interface HubAddress {
  hub: string;
  pin: string;
  /** Absent while enrolling. */
  credential?: string;
}

/** Its methods reject with a `HubAway`, a `HubRefusal` or a `ProtocolError`. */
export class HubClient {
  readonly #address: HubAddress;
  readonly #connections: PinnedConnections;

  constructor(address: HubAddress) {
    this.#address = address;
    this.#connections = new PinnedConnections(address.pin);
  }

  async ask<T>(
    route: string,
    message: object,
    answer: z.ZodType<T>,
    signal: AbortSignal,
  ): Promise<T> {
    return parseMessage(
      answer,
      (await this.tell(route, message, signal)).toString(),
      "The hub's answer",
    );
  }

  tell(route: string, message: object, signal: AbortSignal): Promise<Buffer> {
    return this.#exchange(route, JSON.stringify(message), {
      signal,
      mostBytes: limits.messageBytes,
    });
  }

  /** The bytes are not checked here, but no more are taken than the content has. */
  fetch({ sha256, bytes }: Content, signal: AbortSignal): Promise<Buffer> {
    return this.#exchange(routes.contents + sha256, undefined, {
      signal,
      mostBytes: bytes,
    });
  }

  close(): void {
    this.#connections.destroy();
  }

  async #exchange(route: string, json: string | undefined, reading: Reading): Promise<Buffer> {
    const { hub, credential } = this.#address;
    const sent = request(new URL(route, hub), {
      agent: this.#connections,
      method: json === undefined ? "GET" : "POST",
      headers: {
        ...(credential && { authorization: `Bearer ${credential}` }),
        ...(json && { "content-type": "application/json" }),
      },
      signal: reading.signal,
    });
    sent.setTimeout(silenceMillis, () => sent.destroy(new Error("it has gone silent")));
    // An error after the head has come ends the reading of the body too.
    sent.on("error", () => {});
    try {
      const answered = once(sent.end(json), "response", { signal: reading.signal });
      const [response] = (await answered) as [IncomingMessage];
      const status = response.statusCode ?? 0;
      if (status >= 200 && status < 300) return await readBody(response, reading.mostBytes);
      const reason = await readFailure(response);
      if (status >= 500 || status === 408 || status === 429) throw new Error(reason);
      throw new HubRefusal(`The hub at ${hub} refuses: ${reason}`);
    } catch (error) {
      if (error instanceof HubRefusal || error instanceof ProtocolError) throw error;
      const code = errorCode(error) ?? "";
      // The hub closed an idle connection just as we took it up again.
      if (sent.reusedSocket && code === "ECONNRESET") return this.#exchange(route, json, reading);
      throw new HubAway(
        `The hub at ${hub} is away (${/^E[A-Z_]+$/.test(code) ? code : messageOf(error)}).`,
      );
    }
  }
}

interface Reading {
  signal: AbortSignal;
  mostBytes: number;
}

async function readBody(response: IncomingMessage, mostBytes: number): Promise<Buffer> {
  const parts: Buffer[] = [];
  let bytes = 0;
  for await (const part of response) {
    bytes += part.length;
    if (bytes > mostBytes) throw new ProtocolError(`The hub sent more than ${mostBytes} bytes.`);
    parts.push(part);
  }
  return Buffer.concat(parts);
}

async function readFailure(response: IncomingMessage): Promise<string> {
  try {
    const body = await readBody(response, limits.messageBytes);
    return clipped(failure.parse(JSON.parse(body.toString())).error);
  } catch {
    return `status ${response.statusCode}`;
  }
}
