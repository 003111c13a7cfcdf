// Boards in Renode that call over the nRF's radio, and through XBee modules.

import { Keyring } from "@ambience/caplets";
import { bytesByNode } from "@ambience/image-builder";
import { expect, onTestFinished, test } from "vitest";
import { imagesOf, keyring, planOf } from "../../../../kernel/test/support/projects.ts";
import { trial } from "../../../../kernel/test/support/trial.ts";
import { checkLive, LiveCluster } from "../../src/index.ts";
import { callsTo } from "../support/clusters.ts";
import { expectScenario } from "../support/scenarios.ts";

/** `front` on `near` calls `worker` on `far`. The strangers are flashed from a copy of the project. */
async function start(topology: string, more: string, strangers: string[] = []) {
  const files = trial(`format: 1${topology}
groups:
  callers: { node: near }
instances:
  front: { service: front, in: callers, deps: { worker: worker } }
  worker: { service: worker, in: far, config: { suffix: "?!" } }
  bystander: { service: worker, in: far, config: { suffix: "" } }${more}
`);
  const plan = planOf(files);
  expect(checkLive(plan)).toEqual([]);
  const otherKey = new Uint8Array(32);
  const built = [
    ...(await imagesOf(files, { sim: false })),
    ...(await imagesOf(files, { sim: false, projectKey: otherKey, nodes: strangers })),
  ];
  const images = bytesByNode(built);
  // The owner has both projects' keys, so that it can have a stranger try a call.
  const ownerKey = (node: string) =>
    (strangers.includes(node) ? new Keyring(otherKey) : keyring).ownerKey(node);
  const cluster = await LiveCluster.start({ plan, images, keyring: { ownerKey } });
  onTestFinished(() => cluster.stop());
  return { plan, cluster, call: callsTo(cluster) };
}

test("micro:bits call over the radio, forward to it, and ignore another project's", async () => {
  const { plan, cluster, call } = await start(
    `
networks:
  link: { kind: radio, channel: 40, mtu: 247 }
  usb: { kind: serial }
nodes:
  hub: { platform: nodejs, networks: [usb] }
  near: { platform: microbit-v2, networks: [usb, link] }
  far: { platform: microbit-v2, networks: [link] }
  stranger: { platform: nrf52840-dk, networks: [link] }`,
    `
  from-hub: { service: front, in: hub, deps: { worker: worker } }
  from-stranger: { service: front, in: stranger, deps: { worker: worker } }`,
    ["stranger"],
  );
  const radioOf = async (node: string, property: string) => {
    const printed = await cluster.emulatorOf(node)?.monitor(`radio ${property}`);
    return Number(printed?.match(/^0x\w+/m)?.[0]);
  };
  await expectScenario("faults", plan, cluster);
  expect(await radioOf("far", "Frequency")).toBe(2440);

  expect(await call("front", "round_trip", { size: 5000 })).toBe(true);
  expect(await call("from-hub", "round_trip", { size: 3000 })).toBe(true);
  expect(await call("front", "burst", { calls: 20 })).toBe(20);
  expect(await call("worker", "most_marks")).toBe(1);

  expect(await call("from-stranger", "count", {}, 300_000)).toBe("timeout");
  expect(await radioOf("stranger", "PacketsSent")).toBeGreaterThan(0);

  // In endless noise it listens seven times, and then talks all the same.
  await cluster.emulatorOf("far")?.monitor("radio NoiseMinusDbm 50");
  const before = await radioOf("far", "Measurements");
  expect(await call("front", "shout", { text: "hey" })).toBe("hey?!");
  expect(await radioOf("far", "Measurements")).toBeGreaterThanOrEqual(before + 7);
});

test("both chips and a host call through XBee modules", async () => {
  const { plan, cluster, call } = await start(
    `
networks:
  link: { kind: xbee }
nodes:
  near: { platform: stm32f746-nucleo, networks: [link] }
  far: { platform: microbit-v2, networks: [link] }
  hub: { platform: nodejs, networks: [link] }`,
    `
  from-hub: { service: front, in: hub, deps: { worker: worker } }`,
  );
  await expectScenario("faults", plan, cluster);
  // More fragments than a link will hold for its module.
  expect(await call("front", "round_trip", { size: 3000 })).toBe(true);
  expect(await call("from-hub", "round_trip", { size: 3000 })).toBe(true);
});
