// What the studio's worker does with the socket of a live cluster.

import type { Plan } from "@ambience/manifest-model";
import type { LiveEvent, LiveRequest } from "@ambience/studio-api";
import { BrowserWiring, Links, LiveNode, LiveOwner, WebSocketLink } from "@ambience/wasm-node";
import { expect, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { toBase64 } from "../../src/http/sockets.ts";
import type { Connection } from "./socket.ts";

export function liveOn({ socket, next }: Connection<LiveEvent>) {
  onTestFinished(() => socket.close());
  /** The next of that type. It fails if the cluster does so first. */
  async function event<T extends LiveEvent["type"]>(type: T) {
    const found = await next((each) => [type, "failed", "ended"].includes(each.type));
    expect(found).toMatchObject({ type });
    return found as Extract<LiveEvent, { type: T }>;
  }
  const send = (request: LiveRequest) => socket.send(JSON.stringify(request));
  const listen = (listener: (message: LiveEvent, bytes: Buffer) => void) =>
    socket.on("message", (text) => {
      const message: LiveEvent = JSON.parse(String(text));
      listener(message, Buffer.from("data" in message ? message.data : "", "base64"));
    });
  return { socket, next, event, send, listen };
}

type Live = ReturnType<typeof liveOn>;

/** Owns the nodes whose keys it has. `toTab` answers whether a message was for the tab's own node. */
export function ownerOn(
  { send, listen }: Live,
  plan: Plan,
  keys: Map<string, string>,
  toTab = (_node: string, _message: Uint8Array) => false,
) {
  const owner = new LiveOwner({
    plan,
    ownerKey: (node) => Buffer.from(keys.get(node) ?? "", "base64"),
    send(node, message) {
      if (!toTab(node, message)) send({ type: "owner", node, data: toBase64(message) });
    },
  });
  listen((message, bytes) => message.type === "owner" && owner.receive(message.node, bytes));
  onTestFinished(() => owner.close());
  return owner;
}

/** Runs the tab's node beside its owner. `getImage` takes an image's hash. */
export async function runTab(
  live: Live,
  getImage: (sha256: string) => Promise<Response>,
  origin: string,
) {
  const { event, send, listen } = live;
  const built = await event("built");
  const keys = new Map((await event("keys")).keys);
  const side = await event("started");
  const { plan, images } = built;
  const { tab = "" } = side;
  const fetchImage = async (name: string) => {
    const response = await getImage(images.find((each) => each.node === name)?.sha256 ?? "");
    expect(response.status).toBe(200);
    return new Uint8Array(await response.arrayBuffer());
  };
  const image = await fetchImage(tab);

  // The owner greets it as it boots, which is before `start` has resolved.
  let node: LiveNode | undefined;
  const links = new Links((...frame) => node?.receiveFrame(...frame));
  const owner = ownerOn(live, plan, keys, (name, message) => {
    if (name === tab) node?.receiveOwner(message);
    return name === tab;
  });
  const wiring = new BrowserWiring({
    side,
    links,
    toServer: (node, network, bytes) =>
      send({ type: "line", node, network, data: toBase64(bytes) }),
    frameToServer: (network, neighbour, frame) =>
      send({ type: "frame", network, neighbour, data: toBase64(frame) }),
    toPort() {},
    onOwner() {},
  });
  listen((message, bytes) => {
    if (message.type === "line") wiring.deliver(message.node, message.network, bytes);
    if (message.type === "frame") wiring.deliverFrame(message.network, message.neighbour, bytes);
  });
  node = await LiveNode.start({
    plan,
    image,
    sendFrame: (...frame) => links.send(...frame),
    sendOwner: (message) => owner.receive(tab, message),
  });
  for (const peer of side.peers) {
    const link = links.add(peer.network, (receive) => new WebSocketLink(receive));
    link.dial(peer.node, () => new WebSocket(peer.url, { origin }));
  }
  const leave = () => {
    owner.close();
    links.close();
    node.stop();
  };
  onTestFinished(leave);
  return { ...live, built, keys, side, owner, fetchImage, leave };
}
