// The nRF52's drivers, called through the device services of a micro:bit in Renode.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bytesByNode } from "@ambience/image-builder";
import { beforeAll, expect, test } from "vitest";
import { imagesOf, keyring, planOf } from "../../../../kernel/test/support/projects.ts";
import { LiveCluster } from "../../src/index.ts";

const manifest = `format: 1
nodes:
  bit:
    platform: microbit-v2
    devices:
      display: {}
      button: {}
      thermometer: {}
      storage: {}
      knob: { kind: adc, pin: P1 }
      fan: { kind: pwm, pin: P2 }
      relay: { kind: gpio, pin: P16 }
      bus: { kind: i2c, scl: SCL, sda: SDA }
`;
const pins = { button: 14, relay: 34, scl: 26, sda: 32 };
const matrix = { rows: [21, 22, 15, 24, 19], columns: [28, 11, 31, 37, 30] };

let cluster: LiveCluster;
beforeAll(async () => {
  const files = new Map([["deployment.yaml", manifest]]);
  const outputDirectory = await mkdtemp(join(tmpdir(), "ambience-test-"));
  const built = await imagesOf(files, { sim: false, outputDirectory }).finally(() =>
    rm(outputDirectory, { recursive: true }),
  );
  const images = bytesByNode(built);
  cluster = await LiveCluster.start({ plan: planOf(files), images, keyring });
  return () => cluster.stop();
});

async function call(device: string, procedure: string, values = {}) {
  const request = { instance: `bit.${device}`, procedure, with: values, withinMicros: 60e6 };
  const outcome = await cluster.call(request);
  if (!outcome.ok) return outcome.error;
  return outcome.value instanceof Uint8Array ? [...outcome.value] : outcome.value;
}

/** What Renode's monitor answers. */
async function ask(command: string): Promise<string> {
  const printed = (await cluster.emulatorOf("bit")?.monitor(command)) ?? "";
  return printed.split(command)[1]?.trim().split(/\r?\n/)[0]?.trim() ?? "";
}

const isHigh = async (pin: number) => (await ask(`pins Level ${pin}`)) === "True";

test("pins are pulled, driven and let go", async () => {
  expect(await call("button", "is_pressed")).toBe(false);
  await ask(`pins Drive ${pins.button} false`);
  await expect.poll(() => call("button", "is_pressed"), { timeout: 60_000 }).toBe(true);
  await ask(`pins Release ${pins.button}`);

  await call("relay", "write", { high: true });
  expect([await isHigh(pins.relay), await call("relay", "read")]).toEqual([true, true]);
  await call("relay", "write", { high: false });
  await ask(`pins Drive ${pins.relay} true`);
  expect(await call("relay", "read")).toBe(false);
  await call("relay", "release");
  expect(await call("relay", "read")).toBe(true);
});

test("a pixel's row is high and its column low", async () => {
  await call("display", "set_pixel", { x: 3, y: 1, on: true });
  const levels = (list: number[]) => Promise.all(list.map(isHigh));
  expect(await levels(matrix.rows)).toEqual([false, true, false, false, false]);
  expect(await levels(matrix.columns)).toEqual([true, true, true, false, true]);
});

test("a picture's rows are lit in turn, each with its own columns", async () => {
  const rows = [0b10000, 0b01001, 0b00110, 0b11111, 0b00001];
  await call("display", "show", { rows });
  const seen = new Set<number>();
  for (let glance = 0; glance < 200 && seen.size < 3; glance++) {
    await ask("pause");
    const lit = (await Promise.all(matrix.rows.map(isHigh))).flatMap((high, y) => (high ? y : []));
    const columns = await Promise.all(matrix.columns.map(isHigh));
    await ask("start");
    const bits = columns.reduce((all, high) => 2 * all + Number(!high), 0);
    // No row is lit while the columns change.
    expect(lit.map((y) => rows[y])).toEqual(lit.length === 0 ? [] : [bits]);
    for (const y of lit) seen.add(y);
    await call("display", "rows");
  }
  expect(seen.size).toBe(3);
  await call("display", "clear");
  expect(await Promise.all(matrix.rows.map(isHigh))).not.toContain(true);
});

test("the converters read up to 3.3 V whatever the supply, and below freezing", async () => {
  for (const [millivolts, reading] of [
    [900, 1117],
    [0, 0],
    [3300, 4095],
  ]) {
    await ask(`saadc SetMillivolts 1 ${millivolts}`);
    expect(await call("knob", "read")).toBe(reading);
  }
  await ask("temp Millicelsius -5250");
  expect(await call("thermometer", "celsius")).toBe(-5.25);
});

test.each([
  [20_000, 1500],
  [20_000, 0],
  [10, 10],
  [250_000, 100_000],
])("a wave of %i microseconds is high for %i", async (period, high) => {
  expect(await call("fan", "set", { period_micros: period, high_micros: high })).toBe(true);
  expect(await ask("pwm0 Wave")).toBe(`pin 4 period ${period} high ${high}`);
});

test("I2C reaches Renode's TMP103, after a refusal and a stuck bus too", async () => {
  await ask('machine LoadPlatformDescriptionFromString "sensor: Sensors.TMP103 @ twim0 0x70"');
  await ask("twim0.sensor Temperature 37");
  const transfer = (write: number[], read_count: number, address = 0x70) =>
    call("bus", "transfer", { address, write, read_count });
  expect(await transfer([0], 1)).toEqual([37]);
  expect(await transfer([3, 45], 0)).toEqual([]);
  expect(await transfer([2], 2)).toEqual([246, 45]);

  expect(await transfer([0], 1, 0x71)).toBe("failed");
  expect(await transfer([], 1, 0x71)).toBe("failed");
  expect(await transfer([0], 1)).toEqual([37]);

  await ask(`pins HoldLow ${pins.sda} ${pins.scl} 9`);
  expect(await transfer([0], 1)).toEqual([37]);
  await ask(`pins Drive ${pins.sda} false`);
  expect(await transfer([0], 1)).toBe("failed");
  await ask(`pins Release ${pins.sda}`);
  expect(await transfer([0], 1)).toEqual([37]);
});

test("storage outlasts a restart, and is erased a page at a time", async () => {
  const bytes = [1, 2, 3, 4, 5, 6, 7, 8];
  const read = () => call("storage", "read", { offset: 4092, count: 8 });
  expect(await call("storage", "write", { offset: 4092, bytes })).toBe(true);
  await cluster.restart("bit");
  expect(await read()).toEqual(bytes);
  expect(await call("storage", "erase", { block: 1 })).toBe(true);
  expect(await read()).toEqual([1, 2, 3, 4, 255, 255, 255, 255]);
});

const erased = 0xffff_ffff;

// 0x5A keeps a newer chip open, and would lock an older one.
test.each([
  ["52833", "AAA1", erased, 0],
  ["52833", "AAB0", 0x5a, 0x5a],
  ["52840", "AAD0", erased, 0],
  ["52840", "\xff\xff\xff\xff", erased, 0],
  ["52840", "AAF0", 0x5a, 0x5a],
])("an erased nRF%s %j gets a reset pin and no lock", async (part, variant, ...expected) => {
  const noted = "0x10000FFC";
  await cluster
    .emulatorOf("bit")
    ?.monitor(
      `ficr WriteDoubleWord 0x100 0x${part}`,
      `ficr WriteDoubleWord 0x104 0x${Buffer.from(variant, "latin1").toString("hex")}`,
      "uicr ErasePage 0",
      `sysbus WriteDoubleWord ${noted} 0`,
      `sysbus SetHookBeforePeripheralWrite sysbus.clock "sysbus.WriteDoubleWord(${noted}, value)" <0x558 4>`,
    );
  await cluster.restart("bit");
  const stored = await ask("sysbus ReadDoubleWord 0x10001208");
  const toldToChip = await ask(`sysbus ReadDoubleWord ${noted}`);
  expect([stored, toldToChip].map(Number)).toEqual(expected);
  for (const resetPin of ["0x10001200", "0x10001204"]) {
    expect(Number(await ask(`sysbus ReadDoubleWord ${resetPin}`))).toBe(18);
  }
});
