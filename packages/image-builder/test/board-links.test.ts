import { formatDiagnostic } from "@ambience/lidl-lang";
import type { PlannedNetwork } from "@ambience/manifest-model";
import { expect, test } from "vitest";
import { build, planOf } from "../../../kernel/test/support/projects.ts";
import { trial } from "../../../kernel/test/support/trial.ts";
import { radioSettings } from "../src/images/board/radio-settings.ts";

/** `front` on `middle` calls over `first`, and `back` over `second`. */
const between = (first: string, second: string) =>
  trial(`format: 1
networks:
  first: { kind: ${first} }
  second: { kind: ${second} }
nodes:
  middle: { platform: microbit-v2, networks: [first, second] }
  left: { platform: microbit-v2, networks: [first] }
  right: { platform: microbit-v2, networks: [second] }
instances:
  front: { service: front, in: middle, deps: { worker: one } }
  back: { service: front, in: middle, deps: { worker: two } }
  one: { service: worker, in: left, config: { suffix: "" } }
  two: { service: worker, in: right, config: { suffix: "" } }
`);

test.each([
  ["radio", "radio", "has one radio, and that is on 'first'"],
  ["xbee", "xbee", "has one spare UART, and that is on 'first'"],
  ["serial", "serial", "has one USB port, and that is on 'first'"],
  ["serial", "radio, mtu: 248", "a packet holds 247 bytes at most"],
])("a board on %s and %s is refused, at its node", async (first, second, hint) => {
  const { diagnostics } = await build(between(first, second), { sim: false, nodes: ["middle"] });
  expect(diagnostics.map(formatDiagnostic)).toEqual([
    expect.stringMatching(`^deployment.yaml:6:3: error: 'middle' .* 'second' .*\n.*${hint}`),
  ]);
});

test("each project and each network has its own place on the air", () => {
  const [first, second] = planOf(between("radio", "radio, channel: 7")).networks;
  const inAClass = (network: PlannedNetwork) =>
    Array.from({ length: 30 }, (_, student) => radioSettings(Uint8Array.of(student), network));
  const [chosen, fixed] = [inAClass(first), inAClass(second)];
  expect(inAClass(first)).toEqual(chosen);

  const channels = chosen.map(([channel]) => channel);
  expect(new Set(channels).size).toBeGreaterThan(20);
  expect(channels.filter((channel) => channel < 2 || channel > 80)).toEqual([]);
  expect(new Set(fixed.map(([channel]) => channel))).toEqual(new Set([7]));
  expect(new Set([...chosen, ...fixed].map(([, address]) => address)).size).toBe(60);
});
