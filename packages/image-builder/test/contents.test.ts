import { expect, test } from "vitest";
import { imagesOf } from "../../../kernel/test/support/projects.ts";
import { greenhouse } from "./greenhouse.ts";

async function board(networks: string, instances: string) {
  const files = greenhouse({
    "deployment.yaml": `format: 1
networks: { usb: { kind: serial } }
nodes:
  shed: { platform: microbit-v2, networks: [${networks}] }
  hub: { platform: nodejs, networks: [usb] }
groups: { all: { node: shed, kernel: true } }
instances: { ${instances} }
`,
  });
  const [image] = await imagesOf(files, { sim: false, nodes: ["shed"] });
  return {
    flash: image.flash,
    holds: (text: string) => Buffer.from(image.bytes.bin).includes(text),
  };
}

const both = (probeIn: string, thermostatIn: string) =>
  `probe: { service: probe, in: ${probeIn} }, ` +
  `thermostat: { service: thermostat, in: ${thermostatIn}, deps: { sensor: probe } }`;

test("a board has the overlay only with a link, and its client only if it calls out", async () => {
  const spare = ", spare: { service: probe, in: all }";
  const alone = await board("", both("all", "all") + spare);
  const serving = await board("usb", both("all", "all") + spare);
  const calling = await board("usb", both("hub", "all") + spare);
  expect(serving.flash - alone.flash).toBeGreaterThan(1000);
  expect(calling.flash - serving.flash).toBeGreaterThan(2000);
});

test("a board holds no service of another node", async () => {
  expect((await board("usb", both("all", "all"))).holds("is at")).toBe(true);
  expect((await board("usb", both("all", "hub"))).holds("is at")).toBe(false);
});
