import { decodeMessage } from "@ambience/lidl-lang";
import { describe, expect, test } from "vitest";
import {
  applyEdit,
  devicesIn,
  devicesOf,
  loadProject,
  loadScenario,
  platforms,
} from "../src/index.ts";
import { expectError, filesOf, load, marked, planOf, replaced } from "./support/project.ts";

const lamp = {
  "services/lamp/service.yaml": "implements: farm::sensor\nneeds: { light: ambience::led }\n",
  "services/lamp/lamp.cpp": "",
};

const manifest = `format: 1
networks: { usb: { kind: serial }, air: { kind: xbee }, lan: { kind: udp } }
nodes:
  shed:
    platform: microbit-v2
    networks: [usb]
    devices:
      porch: { kind: led, pin: P12 }
  hub: { platform: nodejs, networks: [usb] }
instances:
  near: { service: lamp, in: shed, deps: { light: local.porch } }
  far: { service: lamp, in: hub, deps: { light: shed.porch } }
  other: { service: lamp, in: hub, deps: { light: shed.led } }
`;

const board = (platform: string, devices: string, networks = "[]") =>
  `format: 1
networks: { air: { kind: xbee }, lan: { kind: udp } }
nodes: { b: { platform: ${platform}, networks: ${networks}, devices: ${devices} } }\n`;
const microbit = (devices: string, networks?: string) => board("microbit-v2", devices, networks);
const nucleo = (devices: string, networks?: string) => board("stm32f746-nucleo", devices, networks);

function configs(text: string) {
  const { instances, services } = planOf(text);
  return Object.fromEntries(
    instances.map(({ name, service, config }) => {
      const fields = services.find((each) => each.name === service)?.config ?? [];
      return [name, decodeMessage(fields, Uint8Array.from(config))];
    }),
  );
}

test("a node's image holds the devices that it lists or that are wired to, in a group of their own", () => {
  const plan = planOf(manifest, lamp);
  expect(plan.groups.filter(({ node }) => node === "shed")).toMatchObject([
    { name: "shed.devices", hardware: true, kernel: false, instances: ["shed.porch", "shed.led"] },
    { name: "near" },
  ]);
  expect(plan.bindings).toMatchObject([
    { client: "far", server: "shed.porch", kind: "network", path: ["hub", "usb", "shed"] },
    { client: "near", server: "shed.porch", kind: "ipc" },
    { client: "other", server: "shed.led" },
  ]);
  const drawn = devicesOf(load(manifest, lamp).manifest).filter(({ isInUse }) => isInUse);
  expect(drawn.map(({ name }) => name)).toEqual(["shed.led", "shed.porch"]);
  expect(planOf().groups.some(({ hardware }) => hardware)).toBe(false);
});

test.each(platforms.filter(({ pinout }) => pinout))(
  "the devices of a $name fit together, beside its XBee or its Ethernet",
  ({ name, pinout, links }) => {
    const devices = Object.keys(pinout.devices);
    expect(devices).toEqual(
      expect.arrayContaining(["led", "button", "thermometer", "motion", "storage"]),
    );
    const networks = links.includes("udp") ? "[air, lan]" : "[air]";
    expect(planOf(board(name, `[${devices}]`, networks)).instances).toHaveLength(devices.length);
  },
);

test("pins go by either name, and reach the driver with their peripheral", () => {
  expect(
    configs(
      microbit(`{ a: { kind: adc, pin: p3 }, b: { kind: pwm, pin: P0.4 }, c: { kind: pwm, pin: P16 },
        button: { debounce: 5ms }, motion: { pin: P1, active: low } }`),
    ),
  ).toEqual({
    "b.a": { route: [31, 0, 7, 0] },
    "b.b": { route: [4, 0, 0, 0] },
    "b.c": { route: [34, 1, 0, 0] },
    "b.button": { pin: 14, mode: 1, active_high: false, debounce_micros: 5000 },
    "b.motion": { pin: 3, mode: 1, active_high: false, debounce_micros: 0 },
  });
  const devices = `{ led: {}, a: { kind: adc, pin: A1 }, p: { kind: pwm, pin: D6 },
    i: { kind: i2c, scl: SCL, sda: PB9 } }`;
  expect(configs(board("stm32f746-disco", devices))).toEqual({
    "b.led": { pin: 257, active_high: true },
    "b.a": { route: [170, 3, 8, 0] },
    "b.p": { route: [230, 12, 1, 9] },
    "b.i": { scl: [40, 1, 0, 4], sda: [41, 1, 0, 4] },
  });
});

test("an XBee on other pins frees its usual ones", () => {
  const plan = planOf(microbit("{ a: { kind: adc, pin: P1 } }", "{ air: { tx: P13, rx: P14 } }"));
  expect(plan.nodes[0]?.links[0]?.pins).toEqual({ tx: 17, rx: 1 });
});

const on = (kind: string, pin: string) => `{ kind: ${kind}, pin: ${pin} }`;
const pwms = ["P0", "P1", "P2", "P12", "‸P13"].map((pin, n) => `p${n}: ${on("pwm", pin)}`);
const buses = ["P0, sda: P1", "P2, sda: P12", "‸P13, sda: P14"].map(
  (pins, n) => `i${n}: { kind: i2c, scl: ${pins} }`,
);
const wired = (from: string, to: string) => replaced(manifest, from, to);

test.each([
  ["unknown-device", wired("shed.led", "‸shed.lde"), "did you mean 'led'?"],
  ["unknown-device", wired("shed.led", "‸local.led"), "its own node, 'hub', has no device 'led'"],
  ["unknown-node", wired("shed.led", "‸shde.led"), "did you mean 'shed'?"],
  ["unknown-instance", wired("shed.led", "‸led"), "implemented by: shed.led, shed.porch"],
  ["wrong-interface", wired("shed.led", "‸shed.button"), "implements ambience::button"],
  ["unknown-service", `${manifest}  x: { service: ‸led, in: shed }`, "a device needs no instance"],
  ["unknown-service", `${manifest}  x: { service: ‸device.led, in: shed }`, "unknown service"],
  [
    "ambiguous-device",
    wired("light: local", "light: ‸local").replace(
      "  hub:",
      "  local: { platform: linux }\n  hub:",
    ),
    "node named 'local'",
  ],
  ["unknown-device", microbit("[‸buton]"), "did you mean 'button'?"],
  ["unknown-device", microbit("[‸button_a]"), "did you mean 'button'?"],
  ["unknown-device", wired("shed.led", "‸shed.button_a"), "did you mean 'button'?"],
  ["unknown-device", microbit("[‸i2c]"), "write 'i2c: { kind: i2c, scl: PIN, sda: PIN }'"],
  ["unknown-device", microbit("{ ‸knob: { pin: P1 } }"), "give it a 'kind'"],
  ["duplicate-device", microbit("[led, ‸led]"), "listed twice"],
  ["no-devices", board("linux", "[‸led]"), "only boards have devices"],
  ["unknown-device-kind", microbit("{ a: { kind: ‸servo } }"), "choose from: led,"],
  ["missing-key", microbit("{ ‸a: { kind: led } }"), "missing the key 'pin'"],
  ["unknown-key", microbit("{ a: { kind: adc, pin: P0, ‸pull: up } }"), "unknown key 'pull'"],
  ["bad-value", microbit("{ a: ‸P0 }"), "write { kind: KIND, pin: PIN }"],
  ["bad-value", microbit("{ button: { debounce: ‸2s } }"), "from 0 to 1s"],
  ["no-display", nucleo("{ ‸a: { kind: display } }"), "has no display"],
  ["unknown-pin", microbit(`{ a: ${on("gpio", "‸P17")} }`), "has no pin 'P17'"],
  ["unknown-pin", microbit(`{ a: ${on("gpio", "‸PA2")} }`), "has no pin 'PA2'"],
  ["unknown-pin", nucleo(`{ a: ${on("gpio", "‸PA16")} }`), "free for that: A0,"],
  ["unknown-pin", microbit(`{ a: ${on("gpio", "‸P18")} }`), "free for that: P0,"],
  ["unknown-pin", microbit(`{ a: ${on("gpio", "‸pin1")} }`), "did you mean 'P1'?"],
  ["unknown-pin", microbit(`{ a: ${on("gpio", "‸P01")} }`), "did you mean 'P1'?"],
  ["unknown-pin", microbit(`{ a: ${on("gpio", "‸0")} }`), "did you mean 'P0'?"],
  ["unknown-pin", microbit(`{ a: ${on("gpio", "‸P0_2")} }`), "did you mean 'P0.02'?"],
  ["unknown-pin", microbit(`{ a: ${on("pwm", "‸speker")} }`), "did you mean 'SPEAKER'?"],
  ["unknown-pin", nucleo(`{ a: ${on("gpio", "‸13")} }`), "did you mean 'D13'?"],
  ["unknown-pin", nucleo(`{ a: ${on("gpio", "‸PA_5")} }`), "did you mean 'PA5'?"],
  ["unknown-pin", nucleo(`{ a: ${on("pwm", "‸D99")} }`), "free for that: A0, D3, D5,"],
  ["pin-taken", microbit(`{ a: ${on("adc", "‸P8")} }`), "free for that: P0, P1, P2, P3, P4, P10"],
  ["pin-taken", nucleo("[]", "{ air: { tx: ‸PA2, rx: PA3 }, lan: {} }"), "by Ethernet"],
  ["wrong-pin", microbit(`{ a: ${on("adc", "‸P12")} }`), "free for that: P0, P1, P2, P3, P4, P10"],
  ["wrong-pin", nucleo(`{ a: ${on("pwm", "‸D2")} }`), "D2 (PF15) cannot be a PWM output"],
  ["wrong-pin", nucleo("{ a: { kind: i2c, scl: SCL, sda: ‸PF0 } }"), "different I2C buses"],
  ["pin-taken", microbit(`{ a: ${on("led", "P1")}, c: ${on("adc", "‸P0.03")} }`), "by 'b.a'"],
  ["pin-taken", microbit(`{ a: ${on("adc", "‸P0")}, motion: {} }`), "by 'b.motion'"],
  ["pin-taken", microbit(`{ a: ${on("adc", "‸P3")}, led: {} }`), "by the display"],
  ["pin-taken", microbit(`{ a: ${on("gpio", "‸P0.06")} }`), "by the console"],
  ["pin-taken", microbit(`{ a: ${on("gpio", "‸P8")} }`), "by NFC"],
  ["pin-taken", microbit(`{ a: ${on("gpio", "‸P1")} }`, "[air]"), "by the XBee"],
  ["pin-taken", microbit("[‸display]", "{ air: { tx: P3, rx: P12 } }"), "by the XBee"],
  ["pin-taken", nucleo(`{ a: ${on("gpio", "‸D11")} }`, "[lan]"), "by Ethernet"],
  ["pin-taken", nucleo(`{ a: ${on("gpio", "‸PA13")} }`), "by the debug port"],
  ["fixed-pins", nucleo("[]", "{ lan: { tx: ‸D2, rx: D3 } }"), "only a board's xbee link"],
  ["missing-key", microbit("[]", "{ ‸air: { tx: P12 } }"), "missing the key 'rx'"],
  ["too-many", microbit(`{ ${pwms} }`), "has only 4 PWM outputs"],
  ["too-many", microbit(`{ ${buses} }`), "has only 2 I2C buses"],
  ["too-many", nucleo(`{ a: ${on("pwm", "D3")}, c: ${on("pwm", "‸D5")} }`), "needs TIM1"],
  ["too-many", microbit("{ storage: {}, ‸a: { kind: storage } }"), "has one storage"],
])("%s: case %#", (code, written, words) => {
  const { text, start } = marked(written);
  expectError(load(text, lamp), { file: "deployment.yaml", start, code, words });
});

test("swapped I2C pins are each offered the other", () => {
  const { diagnostics } = load(nucleo("{ a: { kind: i2c, scl: SDA, sda: SCL } }"));
  expect(diagnostics.map(({ hint }) => hint?.match(/D1[45]/g))).toEqual([["D15"], ["D14"]]);
});

test("a pin that the Nucleo's PHY drives is warned of, and not offered", () => {
  const { diagnostics } = load(nucleo(`{ a: ${on("pwm", "D11")} }`));
  expect(diagnostics).toMatchObject([
    { severity: "warning", code: "driven-pin", hint: expect.stringContaining("D10, D12") },
  ]);
});

test("a channel outside the licence-free band is warned of", () => {
  const problemsOn = (channel: number) =>
    load(`format: 1\nnetworks: { air: { kind: radio, channel: ${channel} } }`).diagnostics;
  expect(problemsOn(83)).toEqual([]);
  expect(problemsOn(84)).toMatchObject([{ severity: "warning", code: "licensed-channel" }]);
});

describe("the library", () => {
  test("an interface of the project's hides the library's, and is not mistaken for it", () => {
    const own = { "interfaces/own.lidl": "namespace ambience; service led { glow() -> u8; }" };
    const { diagnostics } = load(manifest, { ...lamp, ...own });
    expect(diagnostics.map(({ hint }) => hint)).toEqual(
      Array(3).fill("the project's own ambience::led hides the library's: rename it"),
    );
  });

  test("a service is sought in the project, and then in the library", () => {
    const own = {
      "services/key_value/service.yaml": "implements: ambience::led",
      "services/key_value/own.cpp": "",
    };
    const text = `${microbit("[]")}instances:
  own: { service: key_value, in: b }
  log: { service: append_log, in: b, deps: { storage: local.storage } }`;
    expect(load(text, own).plan?.services.map(({ folder }) => folder)).toEqual([
      "library/append_log",
      "library/storage",
      "services/key_value",
    ]);
  });
});

describe("edits", () => {
  const servers = (text: string) =>
    Object.fromEntries(
      load(text, lamp).manifest.instances.map(({ name, deps }) => [name, deps.light]),
    );
  const porch = { node: "shed", name: "porch" };

  test.each([
    [
      { type: "rename", kind: "node", name: "shed", to: "hut" },
      { near: "local.porch", far: "hut.porch", other: "hut.led" },
    ],
    [
      { type: "remove", kind: "node", name: "shed" },
      { far: undefined, other: undefined },
    ],
    [
      { type: "move-instance", instance: "far", in: "shed" },
      { near: "local.porch", far: "shed.porch", other: "shed.led" },
    ],
    [
      { type: "rename-device", ...porch, to: "door" },
      { near: "local.door", far: "shed.door", other: "shed.led" },
    ],
    [
      { type: "remove-device", ...porch },
      { near: undefined, far: undefined, other: "shed.led" },
    ],
    [
      { type: "wire", client: "far", slot: "light", server: "shed.led" },
      { near: "local.porch", far: "shed.led", other: "shed.led" },
    ],
  ])("%j keeps the wires right", (edit, expected) => {
    expect(servers(applyEdit(manifest, edit))).toStrictEqual(expected);
  });

  test("listing a board's own device and taking it off again restores the text", () => {
    const edit = { node: "hub", name: "led" };
    const text = wired("platform: nodejs", "platform: nrf52840-dk");
    const listed = applyEdit(text, { type: "add-device", ...edit });
    expect(listed).toContain("networks: [usb], devices: [led] }");
    expect(applyEdit(listed, { type: "remove-device", ...edit })).toBe(text);
  });

  test.each([
    [{ type: "wire", client: "far", slot: "light", server: "hub.led" }, "has no device 'led'"],
    [{ type: "rename-device", ...porch, to: "button" }, "already has a device 'button'"],
    [{ type: "rename", kind: "node", name: "shed", to: "local" }, "client's own node"],
  ])("%j is refused", (edit, words) => {
    expect(() => applyEdit(manifest, edit)).toThrow(words);
  });
});

describe("scenarios", () => {
  const plan = planOf(manifest, lamp);
  const read = (steps: string) => loadScenario("tests/a.yaml", `steps: [${steps}]`, plan);

  test("may use a board's own device that the manifest does not", () => {
    const { scenario } = read("{ call: shed.display.clear }, { press: shed.button }");
    const devices = devicesIn(scenario);
    const widened = loadProject(filesOf(manifest, lamp), { devices }).plan;
    const group = widened?.groups.find(({ hardware }) => hardware);
    expect(group?.instances.toSorted()).toEqual([
      "shed.button",
      "shed.display",
      "shed.led",
      "shed.porch",
    ]);
  });

  test.each([
    ["unknown-device", "{ call: ‸shed.lde.toggle }", "did you mean 'led'?"],
    ["unknown-device", "{ press: ‸hub.button }", "only boards have devices"],
    ["unknown-procedure", "{ call: ‸shed.led.toggel }", "did you mean 'toggle'?"],
    ["bad-value", "{ call: ‸shed.led }", "NODE.DEVICE.PROCEDURE"],
    ["bad-step", "{ press: ‸shed.led }", "it takes a button"],
    ["bad-step", "{ set: ‸shed.led, to: true }", "use 'call: shed.led.PROCEDURE'"],
    ["bad-step", "{ check: ‸shed.motion, expect: true }", "it is no output"],
    ["bad-value", "{ set: shed.thermometer, to: ‸warm }", "a number (f32)"],
    ["missing-key", "{ ‸check: shed.led }", "missing the key 'expect'"],
  ])("%s: %s", (code, step, words) => {
    const { text, start } = marked(`steps: [${step}]`);
    const loaded = loadScenario("tests/a.yaml", text, plan);
    expectError(loaded, { file: "tests/a.yaml", start, code, words });
  });
});
