import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { copyGreenhouse, edit } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { ambience, fails, succeeds } from "./support/command.ts";

const thermostat = ["compare", "--move", "thermostat"];

async function compared(root: string, ...options: string[]) {
  return JSON.parse(await succeeds(root, ...thermostat, "--json", ...options)).placements;
}

test("each hop costs time and bytes, and only --apply changes the manifest", async () => {
  const root = await copyGreenhouse();
  const manifest = () => readFile(join(root, "deployment.yaml"), "utf8");
  const before = await manifest();
  const placements = await compared(root, "--no-fit");
  expect(placements).toMatchObject([
    { rank: 1, in: { thermostat: "shed" }, current: false, trafficBytes: 0 },
    { rank: 2, in: { thermostat: "hub" }, current: false },
    { rank: 3, in: { thermostat: "tab" }, current: true },
  ]);
  const [, hub, tab] = placements;
  // Five samples in four requests cross a network of 2 ms twice each.
  expect(tab.latencyMicros - hub.latencyMicros).toBeGreaterThanOrEqual((5 * 2 * 2000) / 4);
  expect(tab.trafficBytes).toBeGreaterThan(hub.trafficBytes);
  expect(await compared(root, "--no-fit")).toEqual(placements);
  expect(await manifest()).toBe(before);

  expect(await succeeds(root, ...thermostat, "--no-fit", "--apply")).toMatch(
    /^1 +thermostat in shed/m,
  );
  expect(await manifest()).toBe(before.replace("in: tab", "in: shed"));
});

test("a placement that fails or does not fit says why, and has no rank", async () => {
  const root = await copyGreenhouse();
  const table = "static constexpr char filled[600000] = {1}; const char* volatile table = filled;";
  await edit(root, "services/thermostat/thermostat.cpp", "public:", `${table} public:`);
  const steps = "steps: [cut: web, { call: thermostat.average, with: { samples: 1 } }]";
  await writeFile(join(root, "tests/morning.yaml"), steps);
  const placements = await compared(root);
  expect(placements).toMatchObject([
    { in: { thermostat: "hub" }, verdict: "passed", rank: 1 },
    { in: { thermostat: "tab" }, verdict: "failed", problem: { file: "tests/morning.yaml" } },
    { in: { thermostat: "shed" }, verdict: "infeasible" },
  ]);
  expect(placements[2].problem.code).toMatch(/too-big$/);
  expect(placements.filter(({ rank }) => rank)).toHaveLength(1);

  const { status, stderr } = await ambience(root, ...thermostat, "--to", "shed", "--apply");
  expect([status, stderr]).toEqual([1, expect.stringContaining("No placement passes")]);
});

test("a wrong name is answered with the right ones", async () => {
  const root = await copyGreenhouse();
  expect(await fails(2, root, "compare", "--move", "termostat")).toContain("probe, thermostat");
  expect(await fails(2, root, ...thermostat, "--to", "attic")).toContain("shed, hub, tab, drivers");
  expect(await fails(2, root, ...thermostat, "--scenario", "noon")).toContain("one of: morning");
});
