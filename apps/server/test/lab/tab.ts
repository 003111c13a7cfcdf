import type { Value } from "@ambience/lidl-lang";
import type { LiveEvent, LiveRequest } from "@ambience/studio-api";
import { BrowserWiring, Links, LiveNode, LiveOwner } from "@ambience/wasm-node";
import { expect, onTestFinished } from "vitest";
import { SeatLink } from "../../../studio/src/run/worker/live/seat-link.ts";
import { toBase64 } from "../../src/http/sockets.ts";
import type { Client } from "./support.ts";

export async function goLive(client: Client, project: string, query = "start=key") {
  const { socket, next } = await client.connect<LiveEvent>(
    `/projects/${project}/api/live?${query}`,
  );
  onTestFinished(() => socket.close());
  async function event<T extends LiveEvent["type"]>(type: T) {
    const found = await next((each) => [type, "failed", "ended"].includes(each.type));
    expect(found).toMatchObject({ type });
    return found as Extract<LiveEvent, { type: T }>;
  }
  const send = (request: LiveRequest) => socket.send(JSON.stringify(request));
  return { socket, next, event, send };
}

/** Does what the studio's worker does: runs the tab's node, and owns those whose keys it gets. */
export async function openTab(client: Client, project: string, query?: string) {
  const live = await goLive(client, project, query);
  const { socket, event, send } = live;
  const built = await event("built");
  const keys = new Map((await event("keys")).keys);
  const side = await event("started");
  const { plan, images } = built;
  const { tab = "" } = side;
  const fetchImage = async (node: string) => {
    const { sha256 } = images.find((each) => each.node === node) ?? {};
    const response = await client.send("GET", `/projects/${project}/api/images/${sha256}`);
    return new Uint8Array(await response.arrayBuffer());
  };

  let node: LiveNode | undefined;
  const links = new Links((...frame) => node?.receiveFrame(...frame));
  const seat = new SeatLink(send);
  const owner = new LiveOwner({
    plan,
    ownerKey: (name) => Buffer.from(keys.get(name) ?? "", "base64"),
    send(name, message) {
      if (name === tab) node?.receiveOwner(message);
      else send({ type: "owner", node: name, data: toBase64(message) });
    },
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
  socket.on("message", (text) => {
    const message: LiveEvent = JSON.parse(String(text));
    const bytes = Buffer.from("data" in message ? message.data : "", "base64");
    if (message.type === "owner") owner.receive(message.node, bytes);
    if (message.type === "line") wiring.deliver(message.node, message.network, bytes);
    if (message.type === "frame") wiring.deliverFrame(message.network, message.neighbour, bytes);
    if (message.type === "answer") seat.noteAnswer(message);
  });
  node = await LiveNode.start({
    plan,
    image: await fetchImage(tab),
    sendFrame: (...frame) => links.send(...frame),
    sendOwner: (message) => owner.receive(tab, message),
  });
  onTestFinished(() => {
    owner.close();
    node.stop();
  });

  async function call(what: string, values: Record<string, Value>, withinMicros?: number) {
    const [instance = "", procedure = ""] = what.split(".");
    const request = { instance, procedure, with: values, withinMicros };
    const home = plan.instances.find(({ name }) => name === instance)?.node ?? "";
    if (keys.has(home)) await owner.status(home);
    const outcome = await (keys.has(home) ? owner.call(request) : seat.call(plan, request));
    return outcome.ok ? outcome.value : `error: ${outcome.error}`;
  }
  return { ...live, built, keys, side, owner, call, fetchImage };
}

export async function edit(
  client: Client,
  project: string,
  path: string,
  from: string | RegExp,
  to: string,
) {
  const text = (await textOf(client, project, path)) ?? "";
  expect(text).toMatch(from);
  await client.write(project, path, text.replace(from, to));
}

export async function textOf(client: Client, project: string, path: string) {
  return (await client.snapshot(project)).files.find((file) => file.path === path)?.text;
}
