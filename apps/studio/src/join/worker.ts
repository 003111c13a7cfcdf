// Runs the one node that a join link gives. A worker's timers are not slowed in a hidden tab.

import "../no-eval.ts";
import { messageOf } from "@ambience/basics";
import type { JoinEvent, JoinRequest, Membership } from "@ambience/studio-api";
import { isOpen, LiveNode } from "@ambience/wasm-node";
import { expose } from "comlink";
import { DeviceFeed } from "../devices/feed.ts";
import { fromBase64, toBase64 } from "../run/worker/base64.ts";
import { memories } from "../run/worker/memories.ts";
import { openSocket } from "../server.ts";

export interface Standing {
  node?: string;
  /** Why it no longer runs. */
  ended?: string;
}

const feed = new DeviceFeed();
const standing: Standing = {};
let socket: WebSocket | undefined;
let node: LiveNode | undefined;

function send(request: JoinRequest): void {
  if (isOpen(socket)) socket.send(JSON.stringify(request));
}

function end(why: string): void {
  standing.ended ??= why;
  node?.stop();
  socket?.close();
}

async function boot({ node: name, image, networks, neighbours }: Membership): Promise<void> {
  const named = (names: string[]) => names.map((each) => ({ name: each }));
  node = await LiveNode.start({
    plan: { networks: named(networks), nodes: named(neighbours) },
    image: fromBase64(image),
    memories,
    sendFrame: (network, neighbour, frame) =>
      send({ type: "frame", network, neighbour, data: toBase64(frame) }),
    sendOwner: (message) => send({ type: "owner", data: toBase64(message) }),
  });
  standing.node = name;
  if (standing.ended) node.stop();
}

function receive(event: JoinEvent): void {
  if (event.type === "welcome") boot(event).catch((error) => end(messageOf(error)));
  else if (event.type === "frame")
    node?.receiveFrame(event.network, event.neighbour, fromBase64(event.data));
  else if (event.type === "owner") node?.receiveOwner(fromBase64(event.data));
  else if (event.type === "restart") node?.restart();
  else end(event.message);
}

const member = {
  join(secret: string): void {
    socket = openSocket("/api/join");
    socket.onopen = () => socket?.send(JSON.stringify({ secret }));
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = () => end("The connection to the cluster was lost.");
  },

  /** `screen` is there only if it has changed. */
  look() {
    const news = feed.newsOf(new Map(node && [["panel", node.screen.state()]]));
    return { ...standing, screen: news?.changed.get("panel") };
  },

  click: (label: string) => send({ type: "click", label }),
};

export type Member = typeof member;
expose(member);
