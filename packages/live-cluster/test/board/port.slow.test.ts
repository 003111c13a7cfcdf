// The Cortex-M port and the nRF52's drivers, under real images in Renode.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ImageBuilder } from "@ambience/image-builder";
import type { Value } from "@ambience/lidl-lang";
import { loadProject } from "@ambience/manifest-model";
import { ProjectFolder } from "@ambience/server/project";
import type { NodeEvent } from "@ambience/wasm-node";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { keyring, projectKey } from "../../../../kernel/test/support/projects.ts";
import { LiveCluster } from "../../src/index.ts";

const FIRST_COUNT = 101;
/** The hub keeps a deadline by the wall clock, however slowly the emulator runs. */
const withinMicros = 120_000_000;

async function buildFor(platform: string) {
  const folder = await ProjectFolder.open(fileURLToPath(new URL("project", import.meta.url)));
  const files = new Map(
    (await folder.read()).files.map(({ path, text }) => [
      path,
      text.replace("microbit-v2", platform),
    ]),
  );
  const { plan, diagnostics } = loadProject(files);
  expect(diagnostics).toEqual([]);
  const outputDirectory = await mkdtemp(join(tmpdir(), "ambience-board-port-"));
  try {
    const built = await (await ImageBuilder.open()).build({
      plan,
      files,
      outputDirectory,
      sim: false,
      projectKey,
    });
    expect(built.diagnostics).toEqual([]);
    const [board, hub] = ["board", "hub"].map((name) =>
      built.images.find(({ node }) => node === name),
    );
    return { plan, board, hub };
  } finally {
    await rm(outputDirectory, { recursive: true });
  }
}

function logisticMap(start: number, rounds: number): number {
  const f32 = Math.fround;
  let x = f32(start);
  for (let round = 0; round < rounds; round++) x = f32(f32(3.875 * x) * f32(1 - x));
  return x;
}

// One boots from its raw flash, and the other from its ELF.
describe.each([
  ["microbit-v2", "bin"],
  ["nrf52840-dk", "image"],
])("a %s", (platform, format) => {
  let cluster: LiveCluster;
  let identity: string;
  let events: NodeEvent[] = [];

  beforeAll(async () => {
    const { plan, board, hub } = await buildFor(platform);
    identity = board.identity;
    const images = new Map([
      ["board", board.bytes[format]],
      ["hub", hub.bytes.image],
    ]);
    const onEvent = (event: NodeEvent) => events.push(event);
    cluster = await LiveCluster.start({ plan, images, keyring, trace: true, onEvent });
  });
  afterAll(() => cluster?.stop());
  beforeEach(() => {
    events = [];
  });

  const eventsOf = (kind: NodeEvent["type"]) => events.filter(({ type }) => type === kind);

  /** Answers the value, or the name of the error. */
  async function call(what: string, values: Record<string, Value> = {}) {
    const [instance, procedure] = what.split(".");
    const outcome = await cluster.call({ instance, procedure, with: values, withinMicros });
    return outcome.ok ? outcome.value : outcome.error;
  }

  test("starts afresh at each press of reset, and says which image it runs", async () => {
    for (let press = 0; press < 2; press++) {
      await cluster.restart("board");
      expect(await call("far.count")).toBe(FIRST_COUNT);
    }
    expect(eventsOf("booted")).toMatchObject([{ identity }, { identity }]);
  });

  describe.each([
    ["to-near", "near", "direct"],
    ["to-far", "far", "ipc"],
    ["to-driver", "driver", "ipc"],
    ["to-ashore", "ashore", "network"],
    ["from-hub", "far", "network"],
  ])("a call by %s to %s", (relay, worker, kind) => {
    test(`takes the ${kind} way to the right instance`, async () => {
      const before = await call(`${worker}.count`);
      expect(await call(`${relay}.count`)).toBe(before + 1);
      expect(eventsOf("call")).toMatchObject([{ client: relay, server: worker, kind }]);
    });

    test("gives exact doubles and 64-bit quotients", async () => {
      const values = { real: 2, numerator: -(2n ** 62n), denominator: 2n ** 42n + 1n };
      const quotient = Number(values.numerator / values.denominator);
      expect(await call(`${relay}.calculate`, values)).toBe(Math.SQRT2 + quotient);
    });

    // Both sides of an inline payload, and more than either of the UART's buffers.
    test.each([0, 32, 33, 4200])("carries %i bytes there and back", async (length) => {
      const data = Array.from({ length }, (_, index) => (index * 7 + (index >> 8)) & 0xff);
      expect(await call(`${relay}.reverse`, { data })).toEqual(data.toReversed());
    });
  });

  test("keeps floating-point registers through interrupts", async () => {
    const values = { start: 0.25, rounds: 10_000_000 };
    const result = await call("to-far.iterate", values);
    expect(Math.fround(result)).toBe(logisticMap(values.start, values.rounds));
  });

  test("wakes each of several sleepers at its own time", async () => {
    const naps = Object.entries({ near: 730, far: 340, driver: 1 });
    await Promise.all(
      naps.map(async ([worker, milliseconds]) => {
        // In emulated time, which a busy host does not stretch.
        const lateMicros = (await call(`${worker}.nap`, { milliseconds })) - 1000 * milliseconds;
        expect(lateMicros).toBeGreaterThanOrEqual(0);
        expect(lateMicros).toBeLessThan(20_000);
      }),
    );
    expect(
      eventsOf("log")
        .map(({ instance, text }) => `${instance} ${text}`)
        .sort(),
    ).toEqual(["driver slept for 1", "far slept for 340", "near slept for 730"]);
  });

  test("answers every call of a burst that is longer than its input buffer", async () => {
    const messages = Array.from({ length: 6 }, (_, index) => Array(1000).fill(index));
    const answers = await Promise.all(messages.map((data) => call("far.reverse", { data })));
    expect(answers).toEqual(messages);
  });

  test.each([
    ["trap", /^far trapped/],
    ["spin", /^far did not yield/],
    ["exhaust_heap", /^far ran out of memory/],
    ["overflow_stack", /^far trapped on a stack overflow/],
  ])("restarts only the group that suffers %s", async (what, reason) => {
    await call("far.count");
    const neighbour = await call("near.count");
    expect(await call("to-far.suffer", { what })).toBe("crashed");
    expect(await call("to-far.count")).toBe(FIRST_COUNT);
    expect(await call("near.count")).toBe(neighbour + 1);
    expect(eventsOf("crashed")).toMatchObject([
      { group: "back", reason: expect.stringMatching(reason) },
    ]);
  });

  test("restarts as a whole when its kernel group crashes", async () => {
    await call("near.count");
    expect(await call("to-driver.suffer", { what: "trap" })).toBe("crashed");
    expect(eventsOf("crashed")).toMatchObject([{ group: "drivers" }]);
    expect(eventsOf("booted")).toHaveLength(1);
    expect(await call("near.count")).toBe(FIRST_COUNT);
  });
});
