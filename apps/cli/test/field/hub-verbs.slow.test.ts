import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { readField } from "@ambience/server/hub";
import { expect, test } from "vitest";
import { standIn } from "../../../server/test/hub/support.ts";
import { fails, start, succeeds } from "../support/command.ts";
import { fieldProject, kill, startHub } from "../support/field.ts";

test("a deployed project has one hub, tells of what it could not revoke, and guards its key", async () => {
  const root = await fieldProject();
  const hub = await startHub(root);
  const refusals = await Promise.all([
    fails(2, root, "hub"),
    fails(2, root, "hub", "enrol", "--node", "nroth"),
    fails(2, root, "hub", "--url", "http://127.0.0.1:9"),
  ]);
  expect(refusals).toEqual([
    expect.stringContaining(`a hub already, in process ${hub.child.pid}`),
    expect.stringContaining("Choose from: north, south"),
    expect.stringContaining("such as https://"),
  ]);
  const invited = await succeeds(root, "hub", "enrol", "--json", "--node", "north");
  await standIn(JSON.parse(invited)).run();
  await succeeds(root, "hub", "assign", "field", "--node", "south");
  expect((await readField(root)).agents).toMatchObject([{ nodes: ["north", "south"] }]);
  const revoke = ["token", "--revoke", (await succeeds(root, "token", "probe")).trim()];
  expect(await succeeds(root, ...revoke)).toContain("Every agent has the list");

  const readKey = () => readFile(join(root, ".ambience/keys/project.key"), "utf8");
  const key = await readKey();
  expect(await fails(2, root, "keys", "rotate", "--abandon-field")).toContain("hub is running");
  await kill(hub);
  expect(await fails(1, root, ...revoke)).toContain("No hub is running");
  expect(await fails(2, root, "keys", "rotate")).toContain("add --abandon-field");
  expect(await readKey()).toBe(key);
  await succeeds(root, "keys", "rotate", "--abandon-field");
  expect(await readKey()).not.toBe(key);
  await (await startHub(root)).prints(/No agent is enrolled/);
});

test("a word that is no folder is taken for a slip", async () => {
  const root = await fieldProject();
  const refusals = await Promise.all([
    fails(2, root, "hub", "stauts"),
    fails(2, root, "hub", "enrol", "north"),
  ]);
  expect(refusals).toEqual([
    expect.stringMatching(/stauts is neither a folder nor one of .*status/),
    expect.stringContaining("--node north"),
  ]);
});

test("the studio says that its options do not move a hub that runs", async () => {
  const root = await fieldProject();
  const hub = await startHub(root);
  const studio = start(root, "studio", "--no-open", "--port", "0", "--hub-port", "0");
  const warning = await studio.prints(/warning: .*\n/, "stderr");
  expect(warning).toContain(`in process ${hub.child.pid}`);
});
