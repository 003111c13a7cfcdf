import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import type { InvitedHost } from "@ambience/live-cluster";
import type { Plan } from "@ambience/manifest-model";
import { type JoinEvent, joinRequest, type Membership } from "@ambience/studio-api";
import type { WebSocket } from "@fastify/websocket";
import { dismiss, readMessage, sendUnlessBehind, toBase64 } from "../http/sockets.ts";

/** Each click costs the owner a call, so those that come sooner than this are dropped. */
const clickMillis = 50;

const digestOf = (text: string) => createHash("sha256").update(text).digest();

export interface InvitationOptions {
  node: string;
  plan: Plan;
  image: Uint8Array;
  host: InvitedHost;
  onChange(): void;
  onClick(label: string): void;
}

/** The right to run one node of a live cluster, and the tab that has taken it up. */
export class Invitation {
  readonly secret = randomBytes(24).toString("base64url");
  readonly #options: InvitationOptions;
  #socket: WebSocket | undefined;
  #clickedAt = -Infinity;

  constructor(options: InvitationOptions) {
    this.#options = options;
  }

  get node(): string {
    return this.#options.node;
  }

  get hasJoined(): boolean {
    return this.#socket !== undefined;
  }

  isOpenedBy(secret: string): boolean {
    return timingSafeEqual(digestOf(secret), digestOf(this.secret));
  }

  /** The socket takes the place of any earlier one, which may have died unnoticed. */
  admit(socket: WebSocket): void {
    const { host, onChange } = this.#options;
    this.dismiss(`Another tab has joined as ${this.node}.`);
    this.#socket = socket;
    const send = (event: JoinEvent) => sendUnlessBehind(socket, event);
    send(membershipOf(this.#options));
    host.kernel = {
      receiveFrame: (network, neighbour, frame) =>
        send({ type: "frame", network, neighbour, data: toBase64(frame) }),
      receiveOwner: (message) => send({ type: "owner", data: toBase64(message) }),
      restart: () => send({ type: "restart" }),
    };
    socket.on("message", (data) => socket === this.#socket && this.#receive(data));
    socket.on("close", () => socket === this.#socket && this.dismiss("The tab has left."));
    onChange();
  }

  dismiss(message: string): void {
    if (!this.#socket) return;
    dismiss(this.#socket, message);
    this.#socket = this.#options.host.kernel = undefined;
    this.#options.onChange();
  }

  #receive(data: unknown): void {
    const { host, onClick } = this.#options;
    const request = readMessage(joinRequest, data);
    if (!request) {
      this.dismiss("The tab sent something other than a frame, a report or a click.");
    } else if (request.type === "frame") {
      host.sendFrame(request.network, request.neighbour, Buffer.from(request.data, "base64"));
    } else if (request.type === "owner") {
      host.sendOwner(Buffer.from(request.data, "base64"));
    } else if (performance.now() - this.#clickedAt >= clickMillis) {
      this.#clickedAt = performance.now();
      onClick(request.label);
    }
  }
}

/** Not the plan, which has other nodes' settings. */
function membershipOf({ node, plan, image }: InvitationOptions): Membership {
  const links = plan.nodes.find(({ name }) => name === node)?.links ?? [];
  const networks = links.map(({ network }) => network);
  const neighbours = plan.nodes
    .filter((other) => other.name !== node)
    .filter((other) => other.links.some(({ network }) => networks.includes(network)))
    .map(({ name }) => name);
  return { type: "welcome", node, image: toBase64(image), networks, neighbours };
}
