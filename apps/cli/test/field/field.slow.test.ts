import { cp, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { sha256Of } from "@ambience/agent/protocol";
import { readRelease } from "@ambience/server/hub";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../../packages/live-cluster/test/support/greenhouse.ts";
import { ambience, fails, start, succeeds } from "../support/command.ts";
import {
  allRun,
  crashOnStart,
  draw,
  enrolAgent,
  expectImagesOf,
  fieldProject,
  kill,
  manifestWithProbeOn,
  placesOfRollout,
  quickly,
  startAgent,
  startHub,
} from "../support/field.ts";

const sample = async (root: string) =>
  JSON.parse(await succeeds(root, "call", "--field", "probe.sample")).number;

test("the messages lead from a project to a field, where a service moves and comes back", async () => {
  const root = await fieldProject();
  expect(await fails(2, root, "rollout")).toContain("Start `ambience hub`");
  const hub = await startHub(root);
  await hub.prints(/`ambience hub enrol`/);
  expect(await fails(2, root, ...quickly)).toContain("No agent runs north, south");
  const [, ...flags] =
    /ambience agent (\S+) (\S+)/.exec(await succeeds(root, "hub", "enrol")) ?? [];
  const agent = await startAgent(await scratchFolder(), ...flags);
  await hub.prints(/`ambience rollout`/);
  expect(await fails(2, root, "rollout")).toMatch(/no terminal.*nothing was changed.*--yes/);
  expect(await succeeds(root, ...quickly)).toContain("Release 1 is rolled out.");
  expect(await succeeds(root, "call", "--field", "thermostat.advice", "room=hall")).toBe(
    '"heat hall"\n',
  );
  expect(await sample(root)).toBe(2);
  expect(await succeeds(root, "hub", "logs", "--node", "south")).toContain(
    "south] thermostat: hall is at 16",
  );

  await draw(root, manifestWithProbeOn("south"));
  expect(await succeeds(root, "hub", "status")).toMatch(
    /^north +\S+ +1 +\d+ s ago +healthy +differs: services/m,
  );
  expect(await succeeds(root, "rollout", "--dry-run")).toMatch(
    /probe.*fresh state.*Nothing was changed/s,
  );
  expect(await sample(root)).toBe(3);
  const moved = JSON.parse(await succeeds(root, ...quickly, "--json"));
  expect(moved.rollout).toMatchObject({
    from: 1,
    to: 2,
    progress: { journal: { state: "finished" } },
  });
  await expectImagesOf(root, 2);
  expect(await sample(root)).toBe(1);
  expect(await succeeds(root, ...quickly)).toContain("runs this already");

  await succeeds(root, ...quickly, "--to", "1");
  await expectImagesOf(root, 1);
  expect(await succeeds(root, "hub", "releases")).toMatch(/^1 .* current\n2 .* finished\n$/m);
  const writeImage = ["hub", "image", "--node", "north", "--release", "2"];
  const written = ".ambience/hub/downloads/release-2-north";
  expect(await ambience(root, ...writeImage)).toMatchObject({
    stdout: expect.stringContaining(`Wrote ${written}.`),
    stderr: "",
  });
  expect((await ambience(root, ...writeImage, "--out", "north.bin")).stderr).toContain(
    "north.bin is in the project",
  );
  const [north] = (await readRelease(root, 2)).images;
  expect(sha256Of(await readFile(join(root, written)))).toBe(north?.sha256);

  await succeeds(root, "hub", "remove", (await allRun(root, 1)).agents[0]?.id ?? "");
  await agent.prints(/does not know this agent/, "stderr");
});

test("a hub that is killed at each step finishes a good release, and undoes a bad one", async () => {
  const root = await fieldProject();
  let hub = await startHub(root);
  await Promise.all([enrolAgent(root, ["north"]), enrolAgent(root, ["south"])]);
  await succeeds(root, ...quickly);

  /** Kills the hub at each new place that the journal gets to. Gives the places. */
  async function rollOutWithKills(to: number) {
    const command = start(root, ...quickly);
    const places: string[] = [];
    for await (const place of placesOfRollout(root, to)) {
      places.push(place);
      await kill(hub);
      hub = await startHub(root);
    }
    return { places, ...(await command.ended) };
  }

  await draw(root, manifestWithProbeOn("south"));
  const good = await rollOutWithKills(2);
  expect(good).toMatchObject({ status: 0, stdout: expect.stringContaining("The hub is back.") });
  expect(good.places).toEqual(expect.arrayContaining(["rolling-out 0", "rolling-out 1"]));
  await expectImagesOf(root, 2);
  expect(await sample(root)).toBe(1);

  await draw(root, manifestWithProbeOn("north"));
  await crashOnStart(root);
  const bad = await rollOutWithKills(3);
  expect(bad.status).toBe(1);
  expect(bad.stderr).toMatch(/Release 3 was rolled back, to release 2.*thermostat\.cpp:7/);
  expect(bad.places).toContainEqual(expect.stringContaining("rolling-back"));
  await expectImagesOf(root, 2);
  await succeeds(root, "call", "--field", "thermostat.average", "samples=2");
});

test("Ctrl-C leaves a rollout running, --cancel undoes it, and a hub from a backup catches up", async () => {
  const root = await fieldProject();
  let hub = await startHub(root);
  await enrolAgent(root, ["north", "south"]);
  await succeeds(root, ...quickly);
  expect(await succeeds(root, "rollout", "--follow")).toMatch(/^Release 1 is rolled out\./);
  const backup = join(await scratchFolder(), "hub");
  await cp(join(root, ".ambience/hub"), backup, { recursive: true });

  await draw(root, manifestWithProbeOn("north", 10));
  const watcher = start(root, "rollout", "--yes", "--settle", "1h");
  await watcher.prints(/Wave 1/);
  watcher.child.kill("SIGINT");
  expect(await watcher.ended).toMatchObject({
    status: 130,
    stdout: expect.stringMatching(/Ctrl-C only stops watching.*goes on/s),
  });
  expect(await fails(2, root, ...quickly)).toContain("Release 2 is being rolled out");
  expect(await succeeds(root, "rollout", "--cancel")).toContain("rolled back, to release 1");
  expect(await succeeds(root, "rollout", "--to", "2", "--dry-run")).toContain(
    "! Release 2 was rolled back",
  );
  const advice = () => succeeds(root, "call", "--field", "thermostat.advice", "room=hall");
  expect(await advice()).toBe('"heat hall"\n');
  await succeeds(root, ...quickly);

  await kill(hub);
  await rm(join(root, ".ambience/hub"), { recursive: true });
  await cp(backup, join(root, ".ambience/hub"), { recursive: true });
  hub = await startHub(root);
  await hub.prints(/newer than the hub's records/);
  expect(await advice()).toBe('"air hall"\n');
  await draw(root, manifestWithProbeOn("north", 90));
  expect(await succeeds(root, ...quickly)).toContain("Release 4 is rolled out.");
  await expectImagesOf(root, 4);
  expect(await advice()).toBe('"heat hall"\n');
});
