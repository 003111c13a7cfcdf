import { expect, test } from "vitest";
import { planBetween } from "../../live-cluster/test/support/plans.ts";
import { checkField } from "../src/index.ts";

const postings = {
  a: { agent: "a", machine: "one" },
  b: { agent: "b", machine: "one" },
  remote: { agent: "c", machine: "two" },
  emulating: { agent: "d", machine: "one", emulatesBoards: true },
};

/** An end is a platform, an agent and an address, with "-" for none. */
function problemsOn(kind: string, ...ends: string[]): string[] {
  const nodes = ends.map((end, index) => [["near", "far"][index], ...end.split(" ")]);
  const lines = nodes.map(([name, platform, , address]) => {
    const link = address ? `address: "${address}"` : "";
    return `  ${name}: { platform: ${platform}, networks: { link: { ${link} } } }`;
  });
  const { plan } = planBetween(
    `\nnetworks: { link: { kind: ${kind} } }\nnodes:\n${lines.join("\n")}`,
  );
  const posted = nodes.flatMap(([name, , agent]) =>
    agent === "-" ? [] : [[name, postings[agent]]],
  );
  return checkField(plan, new Map(posted)).map(({ message }) => message);
}

test.each([
  ["udp", "linux a", "nodejs b", []],
  ["udp", "linux a 10.0.0.1", "x86-64-vm remote 10.0.0.2:9000", []],
  ["udp", "linux a 10.0.0.1", "linux remote 9000", ["'far' listens on loopback"]],
  ["udp", "linux a", "stm32f746-nucleo -", ["'near' listens on loopback"]],
  ["udp", "x86-64-vm a 10.0.0.1", "stm32f746-nucleo -", ["'near' runs in QEMU"]],
  ["websocket", "browser a", "nodejs remote 10.0.0.2", []],
  ["websocket", "browser -", "nodejs remote", []],
  ["serial", "linux a", "linux a", []],
  ["serial", "linux a", "linux b", ["'near' has no serial port", "'far' has no serial port"]],
  ["serial", "linux a /dev/ttyUSB0", "linux remote /dev/ttyUSB0", []],
  ["serial", "linux a /dev/ttyACM0", "microbit-v2 a", []],
  ["serial", "linux a /dev/ttyACM0", "microbit-v2 -", ["is not enrolled with it"]],
  ["serial", "linux a", "microbit-v2 a", ["no serial port for the board"]],
  ["serial", "linux emulating", "microbit-v2 emulating", []],
  ["xbee", "linux a", "microbit-v2 -", ["'near' has no serial port"]],
  ["radio", "microbit-v2 -", "microbit-v2 -", []],
  ["radio", "microbit-v2 emulating", "microbit-v2 -", ["'near' is emulated"]],
])("on %s, from %s to %s", (kind, near, far, problems) => {
  expect(problemsOn(kind, near, far)).toEqual(
    problems.map((text) => expect.stringContaining(text)),
  );
});
