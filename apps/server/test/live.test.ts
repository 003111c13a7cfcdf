import type { Plan } from "@ambience/manifest-model";
import type { JoinEvent, LiveEvent, LiveFault, Membership } from "@ambience/studio-api";
import { BrowserWiring, Links, LiveNode, LiveOwner, WebSocketLink } from "@ambience/wasm-node";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import {
  copyGreenhouseWithoutBoard,
  edit,
} from "../../../packages/live-cluster/test/support/greenhouse.ts";
import {
  expectAllToEnd,
  hostsUnder,
  processOf,
} from "../../../packages/live-cluster/test/support/processes.ts";
import { keysIn, keysOfGreenhouse } from "./support/secrets.ts";
import { serve } from "./support/studio.ts";

type Studio = Awaited<ReturnType<typeof serve>>;

async function goLive(studio: Studio, query = "start=key") {
  const { origin } = new URL(studio.url);
  const { socket, next } = await studio.connect<LiveEvent>(`/api/live?${query}`, { origin });
  async function event<T extends LiveEvent["type"]>(type: T) {
    const found = await next((each) => [type, "failed", "ended"].includes(each.type));
    expect(found).toMatchObject({ type });
    return found as Extract<LiveEvent, { type: T }>;
  }
  return { origin, socket, event };
}

/** Does what the studio's worker does: runs the tab's node, and owns every node. */
async function joinAsTab(studio: Studio, query?: string) {
  const { origin, socket, event } = await goLive(studio, query);
  const { plan, images } = await event("built");
  const keys = new Map((await event("keys")).keys);
  const side = await event("started");
  const { tab, peers } = side;
  const image = await studio.get(`/api/images/${images.find(({ node }) => node === tab)?.sha256}`);
  // The owner greets it as it boots, which is before `start` has resolved.
  let own: LiveNode | undefined;
  const links = new Links((...frame) => own?.receiveFrame(...frame));
  const owner = new LiveOwner({
    plan,
    ownerKey: (node) => Buffer.from(keys.get(node), "base64"),
    send(node, message) {
      const data = Buffer.from(message).toString("base64");
      if (node === tab) own?.receiveOwner(message);
      else socket.send(JSON.stringify({ type: "owner", node, data }));
    },
  });
  own = await LiveNode.start({
    plan,
    image: new Uint8Array(await image.arrayBuffer()),
    sendFrame: (...frame) => links.send(...frame),
    sendOwner: (message) => owner.receive(tab ?? "", message),
  });
  const wiring = new BrowserWiring({
    side,
    links,
    toServer(node, network, bytes) {
      const data = Buffer.from(bytes).toString("base64");
      socket.send(JSON.stringify({ type: "line", node, network, data }));
    },
    toPort() {},
    onOwner() {},
  });
  socket.on("message", (text) => {
    const message: LiveEvent = JSON.parse(String(text));
    if (message.type === "owner") owner.receive(message.node, Buffer.from(message.data, "base64"));
    if (message.type === "line") {
      wiring.deliver(message.node, message.network, Buffer.from(message.data, "base64"));
    }
  });
  for (const { network, node, url } of peers) {
    const link = links.add(network, (receive) => new WebSocketLink(receive));
    link.dial(node, () => new WebSocket(url, { origin }));
  }
  const leave = () => {
    owner.close();
    links.close();
    own.stop();
  };
  onTestFinished(leave);
  return { owner, socket, event, leave };
}

const average = { instance: "thermostat", procedure: "average", with: { samples: 4 } };

test("the tab's node calls through the hub, faults take effect, and the cluster ends with its socket", async () => {
  const { owner, socket, event } = await joinAsTab(await serve(await copyGreenhouseWithoutBoard()));
  expect(await owner.call(average)).toMatchObject({ value: 17.5 });

  const answerTo = async (fault: LiveFault) => {
    socket.send(JSON.stringify(fault));
    return event("faults");
  };
  expect(await answerTo({ type: "cut", network: "usb" })).toEqual({ type: "faults", cut: ["usb"] });
  expect(await owner.call({ ...average, withinMicros: 100_000 })).toMatchObject({
    error: "timeout",
  });
  expect(await answerTo({ type: "restart", node: "barn" })).toMatchObject({
    refusal: "The running cluster has no node barn.",
  });
  expect(await answerTo({ type: "heal", network: "usb" })).toEqual({ type: "faults", cut: [] });
  await owner.restarted(
    "shed",
    async () => void (await answerTo({ type: "restart", node: "shed" })),
  );
  expect(await owner.call(average)).toMatchObject({ value: 17.5 });

  const hosts = hostsUnder();
  expect(hosts).toHaveLength(2);
  socket.close();
  await expectAllToEnd(hosts);
});

test("the hub calls the tab's node on a line, and the cluster ends with the server", async () => {
  const root = await copyGreenhouseWithoutBoard();
  await edit(root, "deployment.yaml", "kind: websocket", "kind: serial");
  await edit(root, "deployment.yaml", "in: tab", "in: hub");
  await edit(root, "deployment.yaml", "in: drivers", "in: tab");
  const studio = await serve(root);
  const { owner } = await joinAsTab(studio);
  expect(await owner.call(average)).toMatchObject({ value: 17.5 });
  await studio.close();
  expect(hostsUnder()).toEqual([]);
});

test("a cluster outlasts a lost connection, and only its key rejoins it", async () => {
  const studio = await serve(await copyGreenhouseWithoutBoard());
  const first = await joinAsTab(studio);
  expect(await first.owner.call(average)).toMatchObject({ value: 17.5 });
  first.leave();
  first.socket.terminate();

  const stranger = await goLive(studio, "rejoin=other");
  expect((await stranger.event("ended")).message).toContain("no longer running");
  const second = await joinAsTab(studio, "rejoin=key");
  expect(await second.owner.call(average)).toMatchObject({ value: 21.5 });

  second.socket.close();
  await expectAllToEnd(hostsUnder());
  const late = await goLive(studio, "rejoin=key");
  expect((await late.event("ended")).message).toContain("its tab had gone");
});

/** An owner that runs no node itself. */
function ownerOn(socket: WebSocket, plan: Plan, keys: Map<string, string>) {
  const owner = new LiveOwner({
    plan,
    ownerKey: (node) => Buffer.from(keys.get(node), "base64"),
    send(node, message) {
      socket.send(
        JSON.stringify({ type: "owner", node, data: Buffer.from(message).toString("base64") }),
      );
    },
  });
  socket.on("message", (text) => {
    const message: LiveEvent = JSON.parse(String(text));
    if (message.type === "owner") owner.receive(message.node, Buffer.from(message.data, "base64"));
  });
  onTestFinished(() => owner.close());
  return owner;
}

/** Does what the page of a join link does, and keeps all that it is sent, with its bytes decoded. */
async function joinBy(studio: Studio, link: string) {
  const { origin, hash } = new URL(link);
  const { socket, next } = await studio.connect<JoinEvent>(`${origin}/api/join`, { origin });
  const received: Uint8Array[] = [];
  const send = (message: object) => socket.send(JSON.stringify(message));
  const toText = (bytes: Uint8Array) => Buffer.from(bytes).toString("base64");
  let node: LiveNode | undefined;
  socket.on("message", async (text: Buffer) => {
    const event = JSON.parse(String(text));
    const bytes = Buffer.from(event.data ?? event.image ?? "", "base64");
    received.push(text, bytes);
    if (event.type === "frame") node?.receiveFrame(event.network, event.neighbour, bytes);
    if (event.type === "owner") node?.receiveOwner(bytes);
    if (event.type === "restart") node?.restart();
    if (event.type !== "welcome") return;
    node = await LiveNode.start({
      plan: { networks: [{ name: "web" }], nodes: [{ name: "hub" }] },
      image: bytes,
      sendFrame: (network, neighbour, frame) =>
        send({ type: "frame", network, neighbour, data: toText(frame) }),
      sendOwner: (message) => send({ type: "owner", data: toText(message) }),
    });
  });
  onTestFinished(() => node?.stop());
  send({ secret: hash.slice(1) });
  return { received, send, next };
}

test.each(["websocket", "serial"])(
  "a tab that joins by a link, on a %s network, gets its own node's keys and nothing else",
  async (kind) => {
    const root = await copyGreenhouseWithoutBoard();
    await edit(root, "deployment.yaml", "kind: websocket", `kind: ${kind}`);
    const studio = await serve(root);
    const { socket, event } = await goLive(studio, "start=key&invited=tab&invited=hub");
    const { plan, images } = await event("built");
    const owner = ownerOn(socket, plan, new Map((await event("keys")).keys));
    const { invitations } = await event("invitations");
    expect(invitations).toMatchObject([{ node: "tab", hasJoined: false }]);
    expect((await event("started")).tab).toBeUndefined();
    const [{ link }] = invitations;

    const stranger = await joinBy(studio, `${link}x`);
    expect(await stranger.next()).toMatchObject({ type: "ended" });
    const member = await joinBy(studio, link);
    const { image, ...welcome } = (await member.next()) as Membership;
    expect(welcome).toEqual({
      type: "welcome",
      node: "tab",
      networks: ["web"],
      neighbours: ["hub"],
    });
    expect((await event("invitations")).invitations).toMatchObject([{ hasJoined: true }]);
    await owner.status("tab");
    await owner.restarted("tab", () =>
      socket.send(JSON.stringify({ type: "restart", node: "tab" })),
    );
    expect(await owner.call(average)).toMatchObject({ value: 17.5 });
    const keys = await keysOfGreenhouse(root);
    expect(keysIn(keys, member.received)).toEqual(["node tab", "instance thermostat"]);

    const { origin } = new URL(link);
    for (const route of ["/api/project", `/api/images/${images[0].sha256}`, "/api/live"]) {
      expect((await studio.get(origin + route)).status).toBe(404);
      expect((await fetch(new URL(route, studio.url), { headers: { origin } })).status).toBe(403);
    }
    member.send({ type: "click", label: "Go" });
    expect(await event("click")).toEqual({ type: "click", node: "tab", label: "Go" });
    member.send({ type: "cut", network: "usb" });
    await member.next(({ type }) => type === "ended");
    expect((await event("invitations")).invitations).toMatchObject([{ hasJoined: false }]);

    const again = await joinBy(studio, link);
    await again.next();
    await studio.close();
    expect(await again.next(({ type }) => type === "ended")).toMatchObject({
      message: "The live cluster has stopped.",
    });
    await expect(fetch(link)).rejects.toThrow();
  },
);

test("a tab is told why its cluster ended", async () => {
  const studio = await serve(await copyGreenhouseWithoutBoard());
  const first = await goLive(studio);
  await first.event("started");
  const second = await goLive(studio);
  expect((await first.event("ended")).message).toContain("another tab");
  await second.event("started");
  expect(hostsUnder()).toHaveLength(2);

  process.kill(processOf("hub"), "SIGKILL");
  expect((await second.event("ended")).message).toContain("Node hub is gone");
  await expectAllToEnd(hostsUnder());

  const third = await goLive(studio);
  third.socket.send("not JSON");
  expect((await third.event("ended")).message).toContain("other than an owner's message");
});

test("a plan that cannot run live fails at its node", async () => {
  const root = await copyGreenhouseWithoutBoard();
  await edit(root, "deployment.yaml", "kind: serial", "kind: xbee, mtu: 200");
  const { event } = await goLive(await serve(root));
  expect((await event("failed")).diagnostics[0]).toMatchObject({
    code: "no-live-link",
    start: { line: 9 },
  });
});
