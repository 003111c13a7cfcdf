// The STM32F746's drivers, under real images in Renode. Its models list every rule that is broken.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ImageBuilder } from "@ambience/image-builder";
import type { Value } from "@ambience/lidl-lang";
import { loadProject, stm32Pin } from "@ambience/manifest-model";
import { ProjectFolder } from "@ambience/server/project";
import type { NodeEvent } from "@ambience/wasm-node";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { LiveCluster } from "../../src/index.ts";

const manifest = `format: 1
networks:
  air: { kind: xbee }
nodes:
  disco:
    platform: stm32f746-disco
    networks: [air]
    devices:
      led: {}
      button: {}
      thermometer: {}
      storage: {}
      line: { kind: gpio, pin: D4, pull: up }
      knob0: { kind: adc, pin: A0 }
      knob1: { kind: adc, pin: A1 }
      wave1: { kind: pwm, pin: D10 }
      wave2: { kind: pwm, pin: D9 }
      wave3: { kind: pwm, pin: D3 }
      wave8: { kind: pwm, pin: D8 }
      wave11: { kind: pwm, pin: A4 }
      wave12: { kind: pwm, pin: D11 }
      bus: { kind: i2c, scl: SCL, sda: SDA }
  nucleo:
    platform: stm32f746-nucleo
    networks: { air: { tx: PD5, rx: PD6 } }
    devices:
      led: {}
      button: {}
      knob: { kind: adc, pin: A4 }
      bus: { kind: i2c, scl: PF14, sda: PF15 }
instances:
  relay: { service: relay, in: disco, deps: { next: worker } }
  worker: { service: worker, in: nucleo }
`;

let cluster: LiveCluster;
let onEvent = (_event: NodeEvent) => {};

beforeAll(async () => {
  const folder = await ProjectFolder.open(fileURLToPath(new URL("project", import.meta.url)));
  const files = new Map((await folder.read()).files.map(({ path, text }) => [path, text]));
  const { plan, diagnostics } = loadProject(files.set("deployment.yaml", manifest));
  expect(diagnostics).toEqual([]);
  const outputDirectory = await mkdtemp(join(tmpdir(), "ambience-stm32-"));
  const built = await (await ImageBuilder.open())
    .build({ plan, files, outputDirectory, sim: false })
    .finally(() => rm(outputDirectory, { recursive: true }));
  expect(built.diagnostics).toEqual([]);
  const images = new Map(built.images.map(({ node, bytes }) => [node, bytes.bin]));
  cluster = await LiveCluster.start({
    plan,
    images,
    keyring: built.keyring,
    onEvent: (event) => onEvent(event),
  });
});
afterAll(() => cluster?.stop());

afterEach(async () => {
  for (const node of ["disco", "nucleo"]) expect(await ask(node, "rcc Refusals")).toBe("[]");
});

/** What the monitor prints for one command. */
async function ask(node: string, command: string): Promise<string> {
  const output = await cluster.emulatorOf(node).monitor(command);
  const answer = output.slice(output.lastIndexOf(command) + command.length);
  return answer.replace(/\(board\d+\).*/s, "").trim();
}

/** Answers the value, or the name of the error. */
async function call(instance: string, procedure: string, values: Record<string, Value> = {}) {
  const outcome = await cluster.call({ instance, procedure, with: values, withinMicros: 120e6 });
  return outcome.ok ? outcome.value : outcome.error;
}

const bytesOf = async (answer: Promise<Value>) => Array.from((await answer) as Iterable<number>);

function nextBoot(): Promise<void> {
  return new Promise((resolve) => {
    onEvent = ({ type }) => type === "booted" && resolve();
  });
}

describe.each([
  { node: "disco", console: "usart1", led: stm32Pin("I", 1), button: stm32Pin("I", 11) },
  { node: "nucleo", console: "usart3", led: stm32Pin("B", 0), button: stm32Pin("C", 13) },
])("the $node", ({ node, console, led, button }) => {
  test("runs at 216 MHz from its external clock", async () => {
    expect(await ask(node, "rcc Tree")).toBe("HSE core 216 apb1 54 apb2 108 rng 48");
  });

  test("has both caches on", async () => {
    const configuration = Number(await ask(node, "sysbus ReadDoubleWord 0xE000ED14"));
    expect(configuration >> 16).toBe(3);
  });

  test("clears an overrun of its console, and answers over a line that is behind", async () => {
    await ask(node, `${console}Gate HasOverrun true`);
    await ask(node, `${console}Gate IsSlow true`);
    expect(await call(`${node}.led`, "is_on")).toBe(false);
    expect(await ask(node, `${console}Gate HasOverrun`)).toBe("False");
    await ask(node, `${console}Gate IsSlow false`);
  });

  test("lights its LED and reads its button", async () => {
    for (const on of [true, false]) {
      await call(`${node}.led`, "set", { on });
      expect(await ask(node, `gpio IsHigh ${led}`)).toBe(on ? "True" : "False");
      await ask(node, `gpio Apply ${button} ${on ? 3300 : 0}`);
      expect(await call(`${node}.button`, "is_pressed")).toBe(on);
    }
  });
});

test("a call of several frames crosses two XBees", async () => {
  const data = Array.from({ length: 256 }, (_, index) => index);
  expect(await bytesOf(call("relay", "reverse", { data }))).toEqual(data.toReversed());
});

test("a sleep lasts as long as it should, even as the counter wraps", async () => {
  const counter = "0x40000C24";
  await ask("nucleo", `sysbus WriteDoubleWord ${counter} ${2 ** 32 - 400_000}`);
  const slept = await call("worker", "nap", { milliseconds: 500 });
  expect(slept).toBeGreaterThanOrEqual(500_000);
  expect(slept).toBeLessThan(505_000);
  expect(Number(await ask("nucleo", `sysbus ReadDoubleWord ${counter}`))).toBeLessThan(2 ** 31);
});

test("a pin is pulled up, read, driven and let go", async () => {
  const pin = stm32Pin("G", 7);
  expect(await call("disco.line", "read")).toBe(true);
  await ask("disco", `gpio Apply ${pin} 0`);
  expect(await call("disco.line", "read")).toBe(false);
  await ask("disco", `gpio Release ${pin}`);
  await call("disco.line", "write", { high: false });
  expect(await ask("disco", `gpio IsHigh ${pin}`)).toBe("False");
  await call("disco.line", "release");
  expect(await ask("disco", `gpio IsHigh ${pin}`)).toBe("True");
});

test.each([
  ["disco", "knob0", stm32Pin("A", 0), 1100, 1365],
  ["disco", "knob1", stm32Pin("F", 10), 3300, 4095],
  ["nucleo", "knob", stm32Pin("F", 5), 660, 819],
])("%s.%s measures its own pin", async (node, knob, pin, millivolts, reading) => {
  await ask(node, `gpio Apply ${pin} ${millivolts}`);
  expect(await call(`${node}.${knob}`, "read")).toBe(reading);
});

test.each([
  [-20, 3000],
  [85, 3450],
  [22, 3300],
])("the thermometer reads %d degrees on a supply of %d mV", async (celsius, supply) => {
  await cluster
    .emulatorOf("disco")
    .monitor(`adcCommon Celsius ${celsius}`, `adcCommon SupplyMillivolts ${supply}`);
  expect(await call("disco.thermometer", "celsius")).toBeCloseTo(celsius, 0);
});

test.each([
  { timer: 1, channel: 1, pin: stm32Pin("A", 8), alternate: 1, period: 250_000, high: 250_000 },
  { timer: 2, channel: 1, pin: stm32Pin("A", 15), alternate: 1, period: 20_000, high: 1500 },
  { timer: 3, channel: 1, pin: stm32Pin("B", 4), alternate: 2, period: 10, high: 3 },
  { timer: 8, channel: 4, pin: stm32Pin("I", 2), alternate: 3, period: 1000, high: 999 },
  { timer: 11, channel: 1, pin: stm32Pin("F", 7), alternate: 3, period: 303, high: 0 },
  { timer: 12, channel: 2, pin: stm32Pin("B", 15), alternate: 9, period: 607, high: 607 },
])("TIM$timer is high for $high us in $period", async (wave) => {
  const { timer, channel, pin, alternate, period, high } = wave;
  await call(`disco.wave${timer}`, "set", { period_micros: period, high_micros: high });
  expect(Number(await ask("disco", `gpio Function ${pin}`))).toBe(alternate);
  const [, made, , madeHigh] = (await ask("disco", `timer${timer} Wave ${channel}`)).split(" ");
  expect(made / period).toBeCloseTo(1, 4);
  expect(madeHigh / made).toBeCloseTo(high / period, high % period === 0 ? 9 : 4);
});

describe.each([
  { node: "disco", unit: "i2c1", sda: stm32Pin("B", 9) },
  { node: "nucleo", unit: "i2c4", sda: stm32Pin("F", 15) },
])("$unit", ({ node, unit, sda }) => {
  const transfer = (address: number, write: number[], read_count: number) =>
    call(`${node}.bus`, "transfer", { address, write, read_count });
  const readSensor = () => bytesOf(transfer(0x48, [0], 1));

  beforeAll(async () => {
    await cluster
      .emulatorOf(node)
      .monitor(
        `machine LoadPlatformDescriptionFromString "sensor: Sensors.TMP103 @ ${unit} 0x48"`,
        `machine LoadPlatformDescriptionFromString "echo: Mocks.EchoI2CDevice @ ${unit} 0x20"`,
        `${unit}.sensor Temperature 37`,
      );
  });

  test("reads a sensor's register, and moves the longest transfer each way", async () => {
    expect(await readSensor()).toEqual([37]);
    const data = Array.from({ length: 255 }, (_, index) => 255 - index);
    expect(await bytesOf(transfer(0x20, data, 0))).toEqual([]);
    expect(await bytesOf(transfer(0x20, [], 255))).toEqual(data);
  });

  test("fails when nothing answers or the bus is lost, and then works", async () => {
    expect(await transfer(0x49, [0], 2)).toBe("failed");
    expect(await transfer(0x49, [], 1)).toBe("failed");
    await ask(node, `${unit} LosesArbitration true`);
    expect(await transfer(0x48, [0], 1)).toBe("failed");
    expect(await readSensor()).toEqual([37]);
  });

  test("frees a bus that a target holds, and gives up on one that is shorted", async () => {
    await ask(node, `${unit} HoldData ${sda} 9`);
    expect(await readSensor()).toEqual([37]);
    await ask(node, `gpio Apply ${sda} 0`);
    expect(await transfer(0x48, [0], 1)).toBe("failed");
    await ask(node, `gpio Release ${sda}`);
    expect(await readSensor()).toEqual([37]);
  });
});

describe("storage", () => {
  const block = 256 * 1024;
  const write = (offset: number, bytes: number[]) =>
    call("disco.storage", "write", { offset, bytes });
  const read = (offset: number) => bytesOf(call("disco.storage", "read", { offset, count: 8 }));

  test("outlives a restart, and the slowest erase clears one block and resets nothing", async () => {
    expect(await write(block - 4, [1, 2, 3, 4, 5, 6, 7, 8])).toBe(true);
    await cluster.restart("disco");
    expect(await read(block - 4)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);

    await call("disco.led", "set", { on: true });
    await ask("disco", "flashControl EraseMillis 2000");
    expect(await call("disco.storage", "erase", { block: 1 })).toBe(true);
    expect(await read(block - 4)).toEqual([1, 2, 3, 4, 255, 255, 255, 255]);
    expect(await call("disco.led", "is_on")).toBe(true);
    expect(await ask("disco", "flashControl IsLocked")).toBe("True");
  });

  test("reports the controller's errors, and does not keep them", async () => {
    await ask("disco", "flashControl IsWriteProtected true");
    expect(await write(0, [1, 2, 3, 4])).toBe("failed");
    expect(await call("disco.storage", "erase", { block: 0 })).toBe("failed");
    await ask("disco", "flashControl IsWriteProtected false");
    expect(await write(0, [1, 2, 3, 4])).toBe(true);
  });
});

test("the RNG is started afresh after seed errors", async () => {
  await ask("nucleo", "rngGate SeedErrors 3");
  await cluster.restart("nucleo");
  expect(Number(await ask("nucleo", "rngGate SeedErrors"))).toBe(0);
  expect(await call("worker", "count")).toBe(101);
});

test("a board whose external clock dies restarts at full speed on the internal one", async () => {
  const booted = nextBoot();
  await ask("nucleo", "rcc StopExternalClock");
  await booted;
  expect(await ask("nucleo", "rcc Tree")).toBe("HSI core 216 apb1 54 apb2 108 rng 48");
  expect(await call("worker", "count")).toBe(101);
});

// Last, as it leaves the emulation paused. A step is an address and a word to write, or only an
// address to read.
describe("the models refuse a driver that", () => {
  const [clocks, tree, flashControl] = [0x4002_3800, 0x4002_3808, 0x4002_3c10];
  const on = (gates: number, bit: number) => [[clocks + gates, 2 ** bit], [clocks]];
  const pllAt216 = [[clocks + 4, 0x2900_6c10], [clocks, 0x0100_0083], [clocks]];
  const overDrive = [0x1c000, 0x3c000].flatMap((word) => [
    [0x4000_7000, word],
    [0x4000_7004],
    [0x4000_7004],
  ]);

  test.each([
    ["forgets a clock", [[0x4002_0014, 1]], "GPIOA used without its clock"],
    ["does not wait for it", [on(0x30, 0)[0], [0x4002_0014, 1]], "before its clock arrived"],
    ["forgets over-drive", [...pllAt216, [tree, 0x9402]], "216 MHz without over-drive"],
    [
      "forgets wait states",
      [...pllAt216, ...on(0x40, 28), ...overDrive, [tree, 0x9402]],
      "216 MHz with 0 wait states",
    ],
    [
      "forgets a UART's pins",
      [...on(0x44, 4), [0x4001_100c, 139], [0x4001_1000, 1]],
      "its pins are not connected",
    ],
    ["rushes the ADC", [...on(0x44, 8), [0x4001_2008, 0x4000_0001]], "before it was awake"],
    ["forgets to unlock flash", [[flashControl, 0x201]], "CR written while locked"],
    ["writes to storage as RAM", [[0x0808_0100, 0]], "a write without PG"],
    ["unlocks the option bytes", [[0x4002_3c08, 0x0819_2a3b]], "0x8192A3B written to 0x8"],
  ])("%s", async (_, steps, refusal) => {
    const commands = steps.map(([address, word]) =>
      word === undefined
        ? `sysbus ReadDoubleWord ${address}`
        : `sysbus WriteDoubleWord ${address} ${word}`,
    );
    await cluster.emulatorOf("disco").monitor("pause", "machine Reset", ...commands);
    expect(await ask("disco", "rcc Refusals")).toContain(refusal);
    await ask("disco", "rcc ForgetRefusals");
  });
});
