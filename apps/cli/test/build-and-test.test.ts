import { createHash } from "node:crypto";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import {
  copyGreenhouse,
  copyGreenhouseWithoutBoard,
  edit,
} from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { ambience, fails, succeeds } from "./support/command.ts";

async function readTrace(file: string): Promise<Record<string, unknown>[]> {
  const lines = (await readFile(file, "utf8")).trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line));
}

test.each([
  ["tab", "network"],
  ["hub", "network"],
  ["shed", "ipc"],
  ["drivers", "direct"],
])("the greenhouse passes with thermostat in %s, by %s calls", async (place, kind) => {
  const root = await copyGreenhouse();
  await edit(root, "deployment.yaml", "in: tab", `in: ${place}`);
  const outputs = ["--trace", "trace.jsonl", "--perfetto", "perfetto.json"];
  expect(await succeeds(root, "test", ...outputs)).toContain("1 passed, 0 failed");
  const calls = (await readTrace(join(root, "trace.jsonl"))).filter(({ type }) => type === "call");
  expect(calls.map((call) => call.kind)).toEqual(Array(5).fill(kind));
  const { traceEvents } = JSON.parse(await readFile(join(root, "perfetto.json"), "utf8"));
  const samples = traceEvents
    .filter(({ cat, name }) => cat === "call" && name === "probe.sample")
    .sort((a, b) => a.ts - b.ts);
  // The scenario makes the last one itself.
  expect(samples.map(({ args }) => args.kind)).toEqual([...Array(5).fill(kind), "owner"]);
});

test("a wrong answer fails at its step, with the logs, and other files still run", async () => {
  const root = await copyGreenhouse();
  const scenario = await readFile(join(root, "tests/morning.yaml"), "utf8");
  await writeFile(join(root, "tests/noon.yaml"), scenario);
  await edit(root, "tests/morning.yaml", "expect: heat", "expect: air");
  const { status, stdout, stderr } = await ambience(root, "test");
  expect(stderr).toMatch(/^tests\/morning\.yaml:5:5: error: .* gave "heat the east bed"/);
  expect(stderr).toContain("thermostat: the east bed is at 20");
  expect(stdout).toContain("1 passed, 1 failed (simulated, seed 1)");
  expect(status).toBe(1);
});

test("a scenario that passes still shows a crash", async () => {
  const root = await copyGreenhouse();
  const run = "public: ae::task<> run() { co_await ae::sleep_for(1s); __builtin_trap(); }";
  await edit(root, "services/probe/probe.cpp", "public:", run);
  await writeFile(join(root, "tests/morning.yaml"), "steps:\n  - wait: 5s\n");
  const { status, stderr } = await ambience(root, "test");
  expect(status).toBe(0);
  expect(stderr.match(/group drivers crashed: probe trapped/g)).toHaveLength(1);
});

test("finding no scenario to run is a failure", async () => {
  const root = await copyGreenhouse();
  await edit(root, "tests/morning.yaml", "steps:", "deployments: [edge]\nsteps:");
  expect(await fails(1, root, "test")).toContain("no scenario");
  await rm(join(root, "tests"), { recursive: true });
  expect(await fails(1, root, "test")).toContain("no scenario");
});

test("a seed fixes the trace", async () => {
  const root = await copyGreenhouse();
  await edit(root, "deployment.yaml", "latency: 2ms", "latency: 2ms, jitter: 1ms");
  const traceOf = async (seed: number) => {
    await succeeds(root, "test", "--seed", String(seed), "--trace", "trace.jsonl");
    const [head, ...records] = await readTrace(join(root, "trace.jsonl"));
    expect(head).toMatchObject({ format: 1, seed });
    return records;
  };
  const first = await traceOf(7);
  expect(await traceOf(7)).toEqual(first);
  expect(await traceOf(8)).not.toEqual(first);
});

test("a scenario with faults passes both simulated and live", async () => {
  const root = await copyGreenhouseWithoutBoard();
  const reading = "call: thermostat.average, with: { samples: 1 }";
  await writeFile(
    join(root, "tests/faults.yaml"),
    `steps:
  - { ${reading}, expect: 16 }
  - cut: usb
  - { ${reading}, within: 200ms, error: timeout }
  - heal: usb
  - wait: 100ms
  - { ${reading}, expect: 17 }
  - restart: shed
  - { ${reading}, expect: 16 }
`,
  );
  expect(await succeeds(root, "test")).toContain("2 passed, 0 failed (simulated");
  expect(await succeeds(root, "test", "--on", "live")).toContain("2 passed, 0 failed (live)");
});

test("build --json has the documented shape, and a second build changes nothing", async () => {
  const root = await copyGreenhouse();
  const { images } = JSON.parse(await succeeds(dirname(root), "build", basename(root), "--json"));
  expect(images).toHaveLength(3);
  for (const image of images) {
    expect(image).toEqual({
      node: expect.any(String),
      platform: expect.any(String),
      file: expect.stringContaining(join(root, ".ambience")),
      sha256: createHash("sha256")
        .update(await readFile(image.file))
        .digest("hex"),
      flash: expect.any(Number),
      ram: expect.any(Number),
      kernel: expect.any(Object),
      groups: expect.any(Array),
      rebuilt: true,
    });
    const parts = [image.kernel, ...image.groups];
    for (const size of ["flash", "ram"]) {
      expect(parts.reduce((total, part) => total + part[size], 0)).toBe(image[size]);
    }
    for (const { flash, ram, memory } of parts) {
      expect(Math.min(flash, ram, memory - ram)).toBeGreaterThan(0);
    }
  }
  expect(await readdir(dirname(images[1].file))).toEqual(
    expect.arrayContaining(["shed.elf", "shed.hex", "shed.bin"]),
  );
  expect(await readFile(join(root, ".ambience/.gitignore"), "utf8")).toBe("*\n");
  await succeeds(root, "build", "--sim");
  const table = await succeeds(root, "build");
  expect(table.match(/unchanged/g)).toHaveLength(3);
  expect(table).toMatch(/^shed .*\n {2}kernel .* KiB.*\n {2}group drivers( +[\d.]+ KiB){3}$/m);
});

test("a compile error points at the user's line", async () => {
  const root = await copyGreenhouse();
  await edit(root, "services/probe/probe.cpp", "++taken_", "++given_");
  expect(await fails(1, root, "build", "--sim")).toMatch(
    /^services\/probe\/probe\.cpp:7:7: error: .*given_/,
  );
});
