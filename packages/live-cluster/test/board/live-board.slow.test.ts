import { expect, test } from "vitest";
import { readAcross, startBetween } from "../support/clusters.ts";
import { hostsUnder } from "../support/processes.ts";

test("an emulated board answers a hosted tab on its serial line, which can be cut, and restarts", async () => {
  const cluster = await startBetween(`
networks:
  idle: { kind: serial }
  usb: { kind: serial }
nodes:
  near: { platform: browser, networks: [usb] }
  far: { platform: microbit-v2, networks: [idle, usb] }`);
  expect(await readAcross(cluster)).toBe(16);

  await cluster.cut("usb");
  expect(await readAcross(cluster, 200_000)).toBe("timeout");
  // The owner's channel shares the UART, and is not part of the network.
  const direct = await cluster.call({ instance: "probe", procedure: "sample", with: {} });
  expect(direct).toMatchObject({ value: { celsius: 17 } });
  await cluster.heal("usb");
  expect(await readAcross(cluster)).toBe(18);

  await cluster.restart("far");
  expect(await readAcross(cluster)).toBe(16);
  await cluster.stop();
  expect(hostsUnder()).toEqual([]);
});
