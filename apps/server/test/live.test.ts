import type { JoinEvent, LiveEvent, LiveFault, Membership } from "@ambience/studio-api";
import { LiveNode } from "@ambience/wasm-node";
import { expect, onTestFinished, test } from "vitest";
import {
  copyGreenhouseWithoutBoard,
  edit,
} from "../../../packages/live-cluster/test/support/greenhouse.ts";
import {
  expectAllToEnd,
  hostsUnder,
  processOf,
} from "../../../packages/live-cluster/test/support/processes.ts";
import { toBase64 } from "../src/http/sockets.ts";
import { liveOn, ownerOn, runTab } from "./support/live-tab.ts";
import { keysIn, keysOfGreenhouse } from "./support/secrets.ts";
import { serve } from "./support/studio.ts";

type Studio = Awaited<ReturnType<typeof serve>>;

const originOf = (studio: Studio) => new URL(studio.url).origin;

async function goLive(studio: Studio, query = "start=key") {
  const headers = { origin: originOf(studio) };
  return liveOn(await studio.connect<LiveEvent>(`/api/live?${query}`, headers));
}

async function joinAsTab(studio: Studio, query?: string) {
  const getImage = (sha256: string) => studio.get(`/api/images/${sha256}`);
  return runTab(await goLive(studio, query), getImage, originOf(studio));
}

const average = { instance: "thermostat", procedure: "average", with: { samples: 4 } };

test("the tab's node calls through the hub, faults take effect, and the cluster ends with its socket", async () => {
  const studio = await serve(await copyGreenhouseWithoutBoard());
  const { owner, socket, event, send } = await joinAsTab(studio);
  expect(await owner.call(average)).toMatchObject({ value: 17.5 });

  const answerTo = async (fault: LiveFault) => {
    send(fault);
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

  const hosts = hostsUnder();
  expect(hosts).toHaveLength(2);
  second.socket.close();
  await expectAllToEnd(hosts);
  const late = await goLive(studio, "rejoin=key");
  expect((await late.event("ended")).message).toContain("its tab had gone");
});

/** Does what the page of a join link does, and keeps all that it is sent, with its bytes decoded. */
async function joinBy(studio: Studio, link: string) {
  const { origin, hash } = new URL(link);
  const { socket, next } = await studio.connect<JoinEvent>(`${origin}/api/join`, { origin });
  const received: Uint8Array[] = [];
  const send = (message: object) => socket.send(JSON.stringify(message));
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
        send({ type: "frame", network, neighbour, data: toBase64(frame) }),
      sendOwner: (message) => send({ type: "owner", data: toBase64(message) }),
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
    const live = await goLive(studio, "start=key&invited=tab&invited=hub");
    const { event } = live;
    const { plan, images } = await event("built");
    const owner = ownerOn(live, plan, new Map((await event("keys")).keys));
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
    await owner.restarted("tab", () => live.send({ type: "restart", node: "tab" }));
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
    await expect(fetch(link)).rejects.toThrow("fetch failed");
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
