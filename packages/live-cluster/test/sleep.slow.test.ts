// Sleepers as real processes, and as a board in Renode.

import { EventEmitter, on } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { LiveCluster } from "../src/index.ts";
import { buildBetween, readAcross } from "./support/clusters.ts";

async function start(topology: string) {
  const news = new EventEmitter();
  const onEvent = (event) => news.emit(event.type, event);
  const cluster = await LiveCluster.start({
    ...(await buildBetween(topology)),
    trace: true,
    onEvent,
  });
  onTestFinished(() => cluster.stop());
  async function next(type: string, isIt = (_event) => true) {
    for await (const [event] of on(news, type)) if (isIt(event)) return event;
  }
  const asleep = () => next("listening", ({ isListening }) => !isListening);
  const listed = async (holder: string) =>
    (await cluster.call({ instance: `${holder}.registry`, procedure: "list", with: {} })).value;
  return { cluster, next, asleep, listed };
}

test.each([
  ["linux", "udp"],
  ["browser", "websocket"],
])("a %s process sleeps behind another, over %s", async (platform, kind) => {
  const { cluster, next, asleep, listed } = await start(`
networks: { lan: { kind: udp }, last: { kind: ${kind} } }
nodes:
  near: { platform: nodejs, networks: [lan] }
  hub: { platform: nodejs, networks: { lan: {}, last: { role: calls } } }
  far: { platform: ${platform}, networks: { last: { role: serves } }, sleep: { every: 1s, awake: 100ms } }`);
  expect(await readAcross(cluster)).toBe(16);
  await cluster.cut("last");
  await asleep();
  await asleep();
  const dropped = next("held");
  expect(await readAcross(cluster, 200_000)).toBe("timeout");
  expect(await dropped).toMatchObject({ node: "hub", sleeper: "far", outcome: "expired" });

  const [delivered, reading] = [next("held"), readAcross(cluster)];
  await expect
    .poll(() => listed("hub"), { timeout: 30_000 })
    .toMatchObject([{ name: "probe", was_seen: true, waiting: 1 }]);
  await cluster.heal("last");
  expect(await delivered).toMatchObject({ outcome: "delivered" });
  // The call that was dropped took no reading.
  expect(await reading).toBe(17);
});

test("a micro:bit's radio has no power while it sleeps, and serves a held call when it wakes", async () => {
  const { cluster, next, asleep, listed } = await start(`
networks: { air: { kind: radio } }
nodes:
  near: { platform: microbit-v2, networks: [air] }
  far: { platform: microbit-v2, networks: [air], sleep: { every: 2s, awake: 50ms } }`);
  const board = cluster.emulatorOf("far");
  const state = "0x40001550";
  const numberIn = (printed: string) => Number(printed.match(/^0x\w+/m)?.[0]);
  const radio = async () => {
    await board.monitor("emulation PauseAll");
    const hasPower = (await board.monitor("radio HasPower")).includes("True");
    const stage = numberIn(await board.monitor(`sysbus ReadDoubleWord ${state}`));
    await board.monitor("emulation StartAll");
    return { hasPower, isDisabled: stage === 0 };
  };
  expect(await readAcross(cluster)).toBe(16);
  await asleep();
  await expect.poll(radio, { timeout: 30_000 }).toEqual({ hasPower: false, isDisabled: true });

  let held: unknown;
  void next("held").then((event) => {
    held = event;
  });
  // A call that is slow to start may find it awake again.
  for (let reading = 17; !held; reading++) {
    await asleep();
    expect(await readAcross(cluster)).toBe(reading);
  }
  expect(held).toMatchObject({ node: "near", outcome: "delivered" });
  expect(await listed("near")).toMatchObject([{ name: "probe", was_seen: true, waiting: 0 }]);
});
