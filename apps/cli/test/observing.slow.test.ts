import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  copyGreenhouseWithoutBoard,
  edit,
} from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { ambience, fails, start, succeeds } from "./support/command.ts";

const probe = "services/probe/probe.cpp";

/** Its probe crashes on the fourth sample. */
async function fragileGreenhouse() {
  const root = await copyGreenhouseWithoutBoard();
  await edit(root, probe, "++taken_;", "if (++taken_ == 4) __builtin_trap();");
  const lines = (await readFile(join(root, probe), "utf8")).split("\n");
  return { root, line: lines.findIndex((line) => line.includes("__builtin_trap")) + 1 };
}

test("a seed gives the same bytes, through loss, jitter and a crash", async () => {
  const { root, line } = await fragileGreenhouse();
  await edit(root, "deployment.yaml", "latency: 2ms", "latency: 2ms, jitter: 1ms, loss: 0.2");
  await edit(root, "deployment.yaml", ", kernel: true", "");
  const average = "call: thermostat.average, with: { samples: 3 }";
  const steps = `steps: [{ ${average} }, { ${average}, error: crashed }, { ${average} }]\n`;
  await writeFile(join(root, "tests/morning.yaml"), steps);
  const traceOf = async (seed: number) => {
    await succeeds(root, "test", "--seed", String(seed), "--trace", "trace.jsonl");
    return readFile(join(root, "trace.jsonl"));
  };
  const first = await traceOf(7);
  expect((await traceOf(7)).equals(first)).toBe(true);

  const records = String(first)
    .trimEnd()
    .split("\n")
    .map((text) => JSON.parse(text));
  const spans = records.filter(({ type }) => type === "span");
  const results = records.filter(({ type }) => type === "result");
  expect(results.map(({ trace }) => spans.filter((span) => span.trace === trace).length)).toEqual([
    4, 2, 4,
  ]);
  expect(records.filter(({ type }) => type === "crashed")).toMatchObject([
    { service: "probe", source: { file: probe, line } },
  ]);
});

test("stats and call --trace show a running cluster", async () => {
  const { root, line } = await fragileGreenhouse();
  expect(await fails(2, root, "stats")).toContain("Nothing is running");
  const { child, ended, prints } = start(root, "run");
  await prints(/^ready$/m);

  const traced = await ambience(root, "call", "--trace", "thermostat.average", "samples=2");
  expect(traced.stdout).toBe("16.5\n");
  expect(traced.stderr).toMatch(
    /^thermostat\.average +from owner .* ok\n( {2}probe\.sample +from thermostat +network .* ok\n){2}$/,
  );
  await fails(1, root, "call", "thermostat.average", "samples=2");
  await prints(RegExp(`crashed: probe trapped at ${probe}:${line}$`, "m"));

  const { nodes, traces } = JSON.parse(await succeeds(root, "stats", "--json"));
  expect(nodes.flatMap(({ groups }) => groups)).toMatchObject([
    { group: "drivers", calls: expect.any(Number) },
    { group: "thermostat", calls: 2, errors: 1, restarts: 0 },
  ]);
  expect(traces.map(({ calls }) => calls[0].outcome)).toEqual(["ok", "crashed"]);
  expect(await succeeds(root, "stats")).toMatch(/^tab +thermostat +2 +1 +[\d.]+ ms/m);
  child.kill("SIGINT");
  await ended;
});
