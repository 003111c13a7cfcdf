import { bytesByNode } from "@ambience/image-builder";
import { expect, onTestFinished, test } from "vitest";
import { imagesOf, keyring, planOf } from "../../../../kernel/test/support/projects.ts";
import { trial } from "../../../../kernel/test/support/trial.ts";
import { checkLive, LiveCluster } from "../../src/index.ts";
import { expectScenario } from "../support/scenarios.ts";

const boards = ["disco", "nucleo"];
const nodes = [...boards, "hub", "box"];
/** `A-B` is on A, and calls the worker on B. */
const instances = nodes.flatMap((from) => [
  `on-${from}: { service: worker, in: ${from}, config: { suffix: " ${from}" } }`,
  ...nodes
    .filter((to) => to !== from && boards.some((board) => [from, to].includes(board)))
    .map(
      (to) => `${from}-${to}: { service: front, in: ${from}-clients, deps: { worker: on-${to} } }`,
    ),
]);

const files = trial(`format: 1
networks:
  lan: { kind: udp, mtu: 1472 }
nodes:
  disco: { platform: stm32f746-disco, networks: [lan] }
  nucleo: { platform: stm32f746-nucleo, networks: { lan: { address: "192.168.1.50:9000" } } }
  hub: { platform: nodejs, networks: [lan] }
  box: { platform: linux, networks: [lan] }
groups:
  ${nodes.map((node) => `${node}-clients: { node: ${node} }`).join("\n  ")}
instances:
  ${instances.join("\n  ")}
`);

/** What the far end of the cable offers, as a PHY advertises it. */
const offers = { nothing: 0, half10: 0x21, full10: 0x61, half100: 0xa1, full100: 0x1e1 };

test("two STM32s, nodejs and linux call each other over Ethernet, at any speed", async () => {
  const plan = planOf(files);
  expect(checkLive(plan)).toEqual([]);
  const built = await imagesOf(files, { sim: false });
  const images = bytesByNode(built);
  const cluster = await LiveCluster.start({ plan, images, keyring });
  onTestFinished(() => cluster.stop());
  await expectScenario("ethernet", plan, cluster);

  const plug = (offer: number) =>
    cluster.emulatorOf("disco")?.monitor(`sysbus.ethernet.phy Plug ${offer}`);
  const shout = (withinMicros: number) =>
    cluster.call({ instance: "hub-disco", procedure: "shout", with: { text: "hi" }, withinMicros });
  await plug(offers.nothing);
  expect(await shout(300_000)).toMatchObject({ error: "timeout" });
  // The model carries nothing until the MAC's speed and duplex are those that were negotiated.
  for (const offer of [offers.half10, offers.full10, offers.half100, offers.full100]) {
    await plug(offer);
    expect(await shout(60e6)).toMatchObject({ value: "hi disco" });
  }
  for (const board of boards) {
    expect(await cluster.emulatorOf(board)?.monitor("rcc Refusals")).toContain("[]");
  }
}, 600_000);
