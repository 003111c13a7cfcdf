import { expect, test } from "vitest";
import { imagesOf, readProject } from "../../../kernel/test/support/projects.ts";
import { greenhouse } from "./greenhouse.ts";

const KiB = 1024;
const BUDGET = 48 * KiB;

const smallService = `#include "service.hpp"

class thermostat : public ae::service {
 public:
  ae::task<float> average(std::uint8_t) {
    auto reading = co_await deps.sensor.sample();
    if (!reading) co_return reading.error();
    co_return reading->celsius;
  }

  static std::string_view advice(std::string_view room) { return room; }
};

AE_SERVICE(thermostat);
`;

async function shedWith(networks: string, probeIn: string) {
  const files = greenhouse({
    "services/thermostat/thermostat.cpp": smallService,
    "deployment.yaml": `format: 1
networks: { usb: { kind: serial }, air: { kind: radio } }
nodes:
  shed: { platform: microbit-v2, networks: [${networks}] }
  field: { platform: microbit-v2, networks: [air] }
  hub: { platform: nodejs, networks: [usb] }
instances:
  probe: { service: probe, in: ${probeIn} }
  thermostat: { service: thermostat, in: shed, deps: { sensor: probe } }
`,
  });
  const [image] = await imagesOf(files, { sim: false, nodes: ["shed"] });
  return image;
}

test("a micro:bit with radio, serial and a service that calls out is within its budget", async () => {
  const { flash, groups } = await shedWith("usb, air", "field");
  expect(groups).toMatchObject([{ name: "thermostat" }]);
  expect(flash).toBeLessThanOrEqual(BUDGET);
});

test("a micro:bit's kernel with no network is within 20,000 bytes", async () => {
  expect((await shedWith("", "shed")).kernel.flash).toBeLessThanOrEqual(20_000);
});

test("so is that of the string search, with its three groups", async () => {
  const files = readProject(new URL("../../../examples/string-search", import.meta.url));
  const [{ groups, kernel }] = await imagesOf(files, { sim: false });
  expect(groups).toHaveLength(3);
  expect(kernel.flash).toBeLessThanOrEqual(20_000);
});
