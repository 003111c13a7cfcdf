import { setImmediate } from "node:timers/promises";
import { cppArgumentType, cppOwnedType, typeName } from "@ambience/lidl-lang";
import { libraryDefinitions, loadScenario } from "@ambience/manifest-model";
import { runScenario, Simulation } from "@ambience/wasm-node";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Board } from "../../../wasm-node/src/simulation/twins/board.ts";
import { build, imagesOf, planOf, simulate, wasmImagesOf } from "../support/projects.ts";

const slots = "led button motion thermometer display storage gpio adc pwm i2c".split(" ");

/** A service that passes `SLOT_PROCEDURE` on to each device, so that calls start in real C++. */
function relayFiles(): [string, string][] {
  const all = slots.flatMap((slot) => {
    const { procedures } = libraryDefinitions.find(
      ({ name }) => name === `device.${slot}`,
    ).implements;
    return procedures.map((procedure) => ({ slot, ...procedure }));
  });
  const lidl = all.map(({ slot, name, parameters, result }) => {
    const list = parameters.map((each) => `${each.name}: ${typeName(each.type)}`);
    return `${slot}_${name}(${list}) -> ${typeName(result)};`;
  });
  const cpp = all.map(({ slot, name, parameters, result }) => {
    const list = parameters.map((each) => `${cppArgumentType(each.type)} ${each.name}`);
    const call = `deps.${slot}.${name}(${parameters.map((each) => each.name)})`;
    return `ae::task<${cppOwnedType(result)}> ${slot}_${name}(${list}) { co_return co_await ${call}; }`;
  });
  const needs = slots.map((slot) => `${slot}: ambience::${slot}`).join(", ");
  return [
    ["interfaces/relay.lidl", `service relay { ${lidl.join("\n")} }`],
    ["services/relay/service.yaml", `implements: relay\nneeds: { ${needs} }`],
    [
      "services/relay/relay.cpp",
      `#include "service.hpp"\nstruct relay : ae::service {\n${cpp.join("\n")}};\nAE_SERVICE(relay);`,
    ],
  ];
}

const wiresTo = (node: string) => slots.map((slot) => `${slot}: ${node}.${slot}`).join(", ");
const files = new Map([
  ...relayFiles(),
  [
    "deployment.yaml",
    `format: 1
networks: { usb: { kind: serial } }
nodes:
  shed:
    platform: microbit-v2
    networks: [usb]
    devices:
      gpio: { kind: gpio, pin: P12, pull: up }
      adc: { kind: adc, pin: P1 }
      pwm: { kind: pwm, pin: P2 }
      i2c: { kind: i2c, scl: SCL, sda: SDA }
      porch: { kind: led, pin: P13, active: low }
  hub: { platform: nodejs, networks: [usb] }
  disco: { platform: stm32f746-disco, devices: [led, button, storage] }
instances:
  near: { service: relay, in: shed, deps: { ${wiresTo("local")} } }
  far: { service: relay, in: hub, deps: { ${wiresTo("shed")} } }
`,
  ],
]);

let images: Promise<Map<string, Uint8Array>> | undefined;
const built = () => (images ??= wasmImagesOf(files));
const start = async () => simulate(files, 1, await built());
const ms = 1000;
const dark = [".....", ".....", ".....", ".....", "....."];

describe.each(["near", "far"])("called from %s", (client) => {
  async function bench() {
    const running = await start();
    const { simulation } = running;
    const target = (what: string) => `${client}.${what.replace(".", "_")}`;
    const wait = async (micros: number) => {
      await simulation.wait(micros);
      await setImmediate(); // For the calls that have ended to say so.
    };
    return {
      wait,
      call: (what: string, values = {}) => running.call(target(what), values),
      /** What it gives is in `outcome`, once it has ended. */
      async begin(what: string) {
        const open = { outcome: undefined };
        void running.begin(target(what)).then((outcome) => (open.outcome = outcome));
        await wait(100 * ms);
        return open;
      },
      set: (device: string, to) => simulation.twins.set(`shed.${device}`, to),
      shows: (device: string) => simulation.twins.outputOf(`shed.${device}`),
    };
  }

  test("the LED is the display's middle pixel, and outlasts a cleared display", async () => {
    const { call, shows } = await bench();
    expect([await call("led.is_on"), shows("led")]).toEqual([false, false]);
    expect(await call("led.set", { on: true })).toBe(true);
    await call("display.clear");
    expect([shows("led"), shows("display")]).toEqual([true, dark.with(2, "..#..")]);
    expect([await call("led.toggle"), shows("led")]).toEqual([false, false]);
  });

  test("a bouncing button is pressed once it has settled, and a blip is no press", async () => {
    const { wait, call, begin, set } = await bench();
    const waits = [await begin("button.wait_for_press"), await begin("button.wait_for_press")];
    for (let bounce = 0; bounce < 10; bounce++) {
      set("button", bounce % 2 === 0);
      await wait(12 * ms);
    }
    await wait(100 * ms);
    expect(waits).toEqual([{}, {}]);
    expect(await call("button.is_pressed")).toBe(false);
    set("button", true);
    await wait(100 * ms);
    expect(waits).toEqual([{ outcome: true }, { outcome: true }]);
    expect(await call("button.is_pressed")).toBe(true);

    const [again, release] = [
      await begin("button.wait_for_press"),
      await begin("button.wait_for_release"),
    ];
    set("button", false);
    await wait(100 * ms);
    expect([again, release]).toEqual([{}, { outcome: true }]);
  });

  test("a press that begins between two waits counts, and one from long before does not", async () => {
    const { wait, call, set } = await bench();
    expect(await call("button.wait_for_press")).toBe("error timeout");
    set("button", true);
    expect(await call("button.wait_for_press")).toBe(true);
    set("button", false);
    expect(await call("button.wait_for_release")).toBe(true);
    await wait(1000 * ms);
    set("button", true);
    expect(await call("button.wait_for_press")).toBe("error timeout");
  });

  test("motion starts and stops", async () => {
    const { wait, call, begin, set } = await bench();
    expect(await call("motion.is_moving")).toBe(false);
    const [motion, stillness] = [
      await begin("motion.wait_for_motion"),
      await begin("motion.wait_for_stillness"),
    ];
    set("motion", true);
    await wait(100 * ms);
    expect([motion, stillness]).toEqual([{ outcome: true }, {}]);
    expect(await call("motion.is_moving")).toBe(true);
    set("motion", false);
    await wait(100 * ms);
    expect(stillness.outcome).toBe(true);
  });

  test("the thermometer and the ADC read what is applied", async () => {
    const { call, set } = await bench();
    set("thermometer", -7.25);
    expect(await call("thermometer.celsius")).toBe(-7.25);
    set("adc", 1.1);
    expect(await call("adc.read")).toBe(1365);
    expect(await call("adc.volts")).toBeCloseTo(1.1, 3);
    set("adc", 5);
    expect(await call("adc.read")).toBe(4095);
  });

  test("the display shows pixels, holds one character and scrolls several", async () => {
    const { wait, call, shows } = await bench();
    await call("display.show", { rows: [16, 0, 0, 0, 3] });
    await call("display.set_pixel", { x: 1, y: 3, on: true });
    await call("display.set_pixel", { x: 3, y: 4, on: false });
    expect(shows("display")).toEqual(["#....", ".....", ".....", ".#...", "....#"]);
    expect(await call("display.rows")).toEqual([16, 0, 0, 8, 1]);
    expect(await call("display.set_pixel", { x: 5, y: 0, on: true })).toBe("error failed");
    expect(await call("display.show", { rows: [32, 0, 0, 0, 0] })).toBe("error failed");
    expect(await call("display.show_text", { text: "x".repeat(129) })).toBe("error too_large");

    const letters = {
      L: ["#....", "#....", "#....", "#....", "#####"],
      F: ["#####", "#....", "####.", "#....", "#...."],
    };
    await call("display.show_text", { text: "é" });
    expect(shows("display")).toEqual([".###.", "#...#", "..##.", ".....", "..#.."]);
    await call("display.show_text", { text: "lF" });
    const frames = [];
    await wait(60 * ms);
    for (let column = 0; column < 20; column++) {
      frames.push(shows("display"));
      await wait(120 * ms);
    }
    expect([frames[4], frames[10], frames[15], frames[19]]).toEqual([
      letters.L,
      letters.F,
      dark,
      dark,
    ]);

    await call("display.show_text", { text: "a long one" });
    await call("display.show_text", { text: "L" });
    await wait(2000 * ms);
    expect(shows("display")).toEqual(letters.L);
  });

  test("storage keeps to the rules of NOR flash", async () => {
    const { call } = await bench();
    const write = (offset: number, bytes: number[]) => call("storage.write", { offset, bytes });
    const read = (offset: number, count: number) => call("storage.read", { offset, count });
    expect([await call("storage.size"), await call("storage.block_size")]).toEqual([65536, 4096]);
    expect(await write(4092, [1, 2, 3, 4, 5, 6, 7, 8])).toBe(true);
    expect(await read(4091, 3)).toEqual([255, 1, 2]);
    // One word that is not erased refuses the whole write.
    expect(await write(4088, [0, 0, 0, 0, 0, 0, 0, 0])).toBe("error failed");
    expect(await read(4088, 5)).toEqual([255, 255, 255, 255, 1]);
    expect(await call("storage.erase", { block: 1 })).toBe(true);
    expect(await read(4094, 4)).toEqual([3, 4, 255, 255]);
    expect(await write(65532, [9, 9, 9, 9])).toBe(true);

    const refusals = [
      await write(2, [0, 0, 0, 0]),
      await write(0, [0]),
      await write(65536, [0, 0, 0, 0]),
      await read(65535, 2),
      await read(2 ** 32 - 1, 2),
      await call("storage.erase", { block: 16 }),
    ];
    expect(refusals).toEqual(refusals.map(() => "error failed"));
    expect(await read(0, 1025)).toBe("error too_large");
  });

  test("a pin is pulled, driven from outside, written and released", async () => {
    const { call, set, shows } = await bench();
    expect([await call("gpio.read"), shows("gpio")]).toEqual([true, "floating"]);
    set("gpio", "low");
    expect(await call("gpio.read")).toBe(false);
    set("gpio", "floating");
    await call("gpio.write", { high: false });
    expect([await call("gpio.read"), shows("gpio")]).toEqual([false, "low"]);
    await call("gpio.release");
    expect([await call("gpio.read"), shows("gpio")]).toEqual([true, "floating"]);
  });

  test("PWM takes a wave that the chips can make", async () => {
    const { call, shows } = await bench();
    const wave = { period_micros: 20_000, high_micros: 1500 };
    await call("pwm.set", wave);
    for (const [period_micros, high_micros] of [
      [9, 0],
      [250_001, 0],
      [100, 101],
    ]) {
      expect(await call("pwm.set", { period_micros, high_micros })).toBe("error failed");
    }
    expect(shows("pwm")).toEqual(wave);
  });

  test("I2C reaches a peripheral's registers, and nothing else answers", async () => {
    const { call, set, shows } = await bench();
    const transfer = (address: number, write: number[], read_count: number) =>
      call("i2c.transfer", { address, write, read_count });
    set("i2c", [{ address: 0x48, first: 0x10, registers: [1, 2, 3] }]);
    expect(await transfer(0x48, [0x11, 20], 0)).toEqual([]);
    expect(await transfer(0x48, [0x10], 2)).toEqual([1, 20]);
    expect(await transfer(0x48, [], 2)).toEqual([3, 0]);
    expect(shows("i2c")).toEqual([{ address: 0x48, first: 0x10, registers: [1, 20, 3] }]);
    expect(await transfer(0x49, [0], 1)).toBe("error failed");
    expect(await transfer(0x48, [], 0)).toBe("error failed");
    expect(await transfer(0x48, Array(256).fill(0), 0)).toBe("error too_large");
  });
});

test("a restart resets the outputs, and keeps the inputs and the storage", async () => {
  const { simulation, call } = await start();
  const { twins } = simulation;
  const outputs = () => ["porch", "display", "gpio"].map((name) => twins.outputOf(`shed.${name}`));
  twins.set("shed.thermometer", 31);
  twins.set("disco.button", true);
  await call("shed.porch.set", { on: true });
  await call("shed.display.show", { rows: [1, 0, 0, 0, 0] });
  await call("shed.gpio.write", { high: true });
  await call("shed.pwm.set", { period_micros: 100, high_micros: 50 });
  await call("disco.storage.write", { offset: 262_144, bytes: [4, 3, 2, 1] });
  expect(outputs()).toEqual([true, dark.with(0, "....#"), "high"]);

  await simulation.restart("shed");
  await simulation.restart("disco");
  expect(outputs()).toEqual([false, dark, "floating"]);
  expect(twins.outputOf("shed.pwm")).toMatchObject({ high_micros: 0 });
  expect(await call("shed.thermometer.celsius")).toBe(31);
  expect(await call("disco.button.is_pressed")).toBe(true);
  expect(await call("disco.storage.read", { offset: 262_144, count: 4 })).toEqual([4, 3, 2, 1]);
  const erase = { instance: "disco.storage", procedure: "erase", with: { block: 1 } };
  expect(await simulation.call(erase)).toMatchObject({ ok: true, micros: expect.closeTo(2e6, -4) });
});

test("a pin is sampled only while a call waits on it", async () => {
  const { simulation, call } = await start();
  const sampling = vi.spyOn(Board.prototype, "outsideLevel");
  onTestFinished(() => sampling.mockRestore());
  await simulation.wait(10_000 * ms);
  expect(sampling).not.toHaveBeenCalled();
  await call("shed.button.wait_for_press", {}, 100 * ms);
  const whileWaiting = sampling.mock.calls.length;
  expect(whileWaiting).toBeGreaterThan(10);
  await simulation.wait(10_000 * ms);
  expect(sampling).toHaveBeenCalledTimes(whileWaiting);
});

test("a scenario works the twins, and its changes of output are the same in every run", async () => {
  const plan = planOf(files);
  const run = async (steps: string) => {
    const changes = [];
    const onOutput = (change) => changes.push(change);
    const simulation = await Simulation.start({ plan, images: await built(), onOutput });
    const { scenario } = loadScenario("tests/a.yaml", `steps: [${steps}]`, plan);
    const failure = await runScenario(simulation, scenario);
    return {
      failure: failure?.message,
      changes: changes.filter(({ device }) => device === "disco.led"),
    };
  };
  const steps = `{ set: shed.adc, to: 3.3 }, { call: far.adc_read, expect: 4095 },
    { call: disco.led.toggle }, { check: disco.led, expect: true },
    { restart: disco }, { check: disco.led, expect: true }`;
  const first = await run(steps);
  expect(first.failure).toBe("disco.led shows false, expected true");
  expect(first.changes.map(({ output }) => output)).toEqual([true, false]);
  expect(await run(steps)).toEqual(first);
  expect((await run("{ set: shed.thermometer, to: -300 }")).failure).toContain("from -273.15");
});

const ordinary = (body: string, devices = "") =>
  new Map([
    ["interfaces/led.lidl", "namespace ambience; service led { poke() -> bool; }"],
    ["services/led/service.yaml", "implements: ambience::led"],
    [
      "services/led/led.cpp",
      `#include "service.hpp"\n#include "library/hardware.hpp"\n${body}
struct led : ae::service { bool poke() { return touch(); } };\nAE_SERVICE(led);`,
    ],
    [
      "deployment.yaml",
      `format: 1
nodes: { shed: { platform: nrf52840-dk, devices: [${devices}] }, other: { platform: nrf52840-dk } }
instances: { a: { service: led, in: shed }, b: { service: led, in: other } }`,
    ],
  ]);

test.each([
  [
    "the drivers' functions",
    "bool touch() { return ae::hardware::read_pin(1); }",
    "only a device's",
  ],
  [
    "the twins' imports",
    '[[clang::import_module("hardware"), clang::import_name("read_pin")]] bool touch();',
    "imports from the simulated hardware",
  ],
])("an ordinary service cannot reach %s", async (_, body, words) => {
  const { ok, diagnostics } = await build(ordinary(body, "button"), { nodes: ["shed"] });
  expect(ok).toBe(false);
  expect(diagnostics).toMatchObject([
    { code: "no-hardware", message: expect.stringContaining(words) },
  ]);
});

test("a project's own `ambience::led` runs beside the library's, which changes no other image", async () => {
  const body = "bool touch() { return true; }";
  const { call } = await simulate(ordinary(body, "led"));
  expect([await call("a.poke"), await call("shed.led.toggle")]).toEqual([true, true]);
  const hashes = async (devices: string) =>
    Object.fromEntries((await imagesOf(ordinary(body, devices))).map((i) => [i.node, i.sha256]));
  const [without, withLed] = [await hashes(""), await hashes("led")];
  expect(withLed.other).toBe(without.other);
  expect(withLed.shed).not.toBe(without.shed);
});
