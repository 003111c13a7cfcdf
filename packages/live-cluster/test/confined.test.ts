import { formatDiagnostic } from "@ambience/lidl-lang";
import { expect, test, vi } from "vitest";
import { browserSideOf, ConfinedNodes, checkConfined } from "../src/index.ts";
import { planBetween } from "./support/plans.ts";

function problemsOf(network: string, near: string, far: string, plugged: string[] = []) {
  const { plan } = planBetween(`
networks:
  link: { kind: ${network} }
nodes:
  near: { platform: ${near} }
  far: { platform: ${far} }`);
  return checkConfined(plan, [browserSideOf(plan, plugged)])
    .map(formatDiagnostic)
    .join("\n");
}

const hub = "nodejs, networks: [link]";
const board = "stm32f746-disco, networks: [link]";

test.each([
  ["udp", "linux, networks: [link]", [], "a lab runs no native code"],
  ["udp", "x86-64-vm, networks: [link]", [], "a lab runs no native code"],
  ["serial", board, [], "a lab emulates no board"],
  ["udp", board, ["far"], "uses Ethernet"],
  ["serial", "nodejs, networks: { link: { address: /dev/ttyUSB0 } }", [], "serial ports"],
  ["xbee", "nodejs, networks: { link: { address: /dev/ttyUSB0 } }", [], "serial ports"],
  ["websocket, mtu: 1MiB", hub, [], "over the 64 KiB"],
])("refuses, at the node, %s to %s", (network, far, plugged, reason) => {
  const located = new RegExp(`deployment.yaml:6:3: error: .*${reason}.*simulate it`, "s");
  expect(problemsOf(network, hub, far, plugged)).toMatch(located);
});

test("takes a board that is plugged in, and only warns of a socket's address", () => {
  expect(problemsOf("serial", hub, board, ["far"])).toBe("");
  const fixed = "nodejs, networks: { link: { address: 127.0.0.1:9000 } }";
  expect(problemsOf("udp", hub, fixed)).toMatch(/^deployment.yaml:6:3: warning: .* is not used/);
});

test("a frame passes only between members of its network, within the mtu, and not while cut", async () => {
  const { plan } = planBetween(`
networks:
  link: { kind: udp, mtu: 100 }
nodes:
  near: { platform: ${hub} }
  far: { platform: ${hub} }
  apart: { platform: nodejs }`);
  const onFrame = vi.fn();
  const listeners = { onFrame, onLine() {}, onOwner() {} };
  const nodes = new ConfinedNodes({ plan, images: new Map(), bytesPerSecond: 1, ...listeners });
  const frame = new Uint8Array(100);
  nodes.sendFrame("apart", "link", "far", frame);
  nodes.sendFrame("near", "link", "apart", frame);
  nodes.sendFrame("near", "other", "far", frame);
  nodes.sendFrame("near", "link", "far", new Uint8Array(101));
  await nodes.setCut("link", true);
  nodes.sendFrame("near", "link", "far", frame);
  await nodes.setCut("link", false);
  nodes.sendFrame("near", "link", "far", frame);
  expect(onFrame.mock.calls).toEqual([["far", "link", "near", frame]]);
});
