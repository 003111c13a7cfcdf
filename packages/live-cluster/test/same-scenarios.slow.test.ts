import { expect, test } from "vitest";
import { hostsUnder } from "./support/processes.ts";
import { expectToPassBothWays, pairOn } from "./support/scenarios.ts";

test.each([
  ["websocket", "browser", "nodejs"],
  ...["udp", "serial", "xbee"].flatMap((kind) => [
    [kind, "nodejs", "linux"],
    [kind, "linux", "nodejs"],
  ]),
])("the same scenarios pass simulated and live over %s, from %s to %s", async (kind, near, far) => {
  await expectToPassBothWays(pairOn(kind, near, far), "calls", "faults");
  expect(hostsUnder()).toEqual([]);
});

test("a dead link fails over to a forwarder's serial line and XBee", async () => {
  const topology = `
networks:
  link: { kind: udp }
  wire: { kind: serial }
  air: { kind: xbee }
nodes:
  near: { platform: nodejs, networks: [link, wire] }
  middle: { platform: linux, networks: [wire, air] }
  listener: { platform: linux, networks: [air] }
  far: { platform: linux, networks: [link, air] }`;
  await expectToPassBothWays(topology, "failover");
});
