// The example's page, as a user follows it. The lamp is on an emulated micro:bit.

import { spawnSync } from "node:child_process";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { Keyring } from "@ambience/caplets";
import { accessOf } from "@ambience/manifest-model";
import { projectKey } from "@ambience/server/project";
import { cacheDirectory } from "@ambience/toolchain";
import { expect, test } from "vitest";
import { planOf, readProject } from "../../../../kernel/test/support/projects.ts";
import { fails, start, succeeds } from "../support/command.ts";
import { copyExample } from "../support/examples.ts";

async function run(root: string) {
  const { child, ended, prints } = start(root, "run");
  await prints(/^ready$/m);
  const url = await prints(/http:\S+/);
  async function set(token: string, level: number) {
    const headers = { Authorization: `Bearer ${token}`, "Ambience-Within": "60s" };
    const body = JSON.stringify({ level });
    const response = await fetch(`${url}/set`, { method: "POST", headers, body });
    const answer = await response.json();
    return response.ok ? answer : `${response.status} ${answer.reason}`;
  }
  function stop() {
    child.kill("SIGINT");
    return ended;
  }
  return { set, stop };
}

test("a token works within its limits, until it is revoked or the key is rotated", async () => {
  const root = await copyExample("guarded-lamp");
  const token = async (...args: string[]) => (await succeeds(root, "token", ...args)).trim();
  const wide = await token(".", "lamp", "--allow", "set", "--expires", "1h");
  const narrow = await token("--narrow", wide, "--range", "level=0..50");

  const first = await run(root);
  expect([await first.set(narrow, 40), await first.set(narrow, 60)]).toEqual([
    40,
    "403 constraint",
  ]);
  expect(await token("--revoke", narrow)).toContain("Node porch refuses it.");
  expect([await first.set(narrow, 40), await first.set(wide, 60)]).toEqual(["401 revoked", 60]);
  expect(await fails(2, root, "keys", "rotate")).toContain("Stop it first");
  await first.stop();

  const second = await run(root);
  expect([await second.set(narrow, 40), await second.set(wide, 60)]).toEqual(["401 revoked", 60]);
  await second.stop();

  await succeeds(root, "keys", "rotate");
  const third = await run(root);
  expect(await third.set(wide, 60)).toBe("401 forged");
  expect(await third.set(await token(".", "lamp"), 60)).toBe(60);
  await third.stop();
});

async function filesUnder(folder: string, sinceMillis: number) {
  // A well-used cache has so many files that Node.js takes a minute to look at them all.
  const changed = ["-type", "f", "-newerct", `@${sinceMillis / 1000}`, "-printf", "%P\\0"];
  // Other builds share the cache, and remove their scratch files.
  const { stdout } = spawnSync("find", [folder, ...changed], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const files = [];
  for (const path of stdout.split("\0").slice(0, -1)) {
    const stats = await stat(join(folder, path)).catch(() => undefined);
    if (!stats) continue;
    const bytes = await readFile(join(folder, path)).catch(() => Buffer.alloc(0));
    files.push({ path, mode: stats.mode, bytes });
  }
  return files;
}

test("keys are only in files that their owner alone can read: not in the cache, or a log", async () => {
  const began = Date.now();
  const root = await copyExample("guarded-lamp");
  const trace = ["--trace", join(root, "trace.jsonl")];
  const printed = [
    await succeeds(root, "build", "--json"),
    await succeeds(root, "build", "--sim"),
    await succeeds(root, "test", "--on", "live", ...trace),
  ];

  const key = Buffer.from(await projectKey(root));
  const plan = planOf(readProject(new URL(`file://${root}`)));
  const derived = plan.nodes.flatMap((node) => {
    const all = Buffer.from(accessOf(plan, node).keys(new Keyring(key)));
    return Array.from({ length: all.length / 32 }, (_, at) => all.subarray(32 * at, 32 * at + 32));
  });
  const forms = [key, ...derived].flatMap((each) => [each, each.toString("hex")]);
  const holdsKeys = ({ bytes }) => forms.some((form) => bytes.includes(form));

  const holders = (await filesUnder(root, 0)).filter(holdsKeys);
  expect(holders.map(({ path }) => path).sort()).toEqual([
    ".ambience/build/hub.wasm",
    ".ambience/build/porch.bin",
    ".ambience/build/porch.elf",
    ".ambience/keys/project.key",
  ]);
  const hex = await stat(join(root, ".ambience/build/porch.hex"));
  expect([...holders, hex].map(({ mode }) => mode & 0o077)).toEqual([0, 0, 0, 0, 0]);
  const cached = await filesUnder(join(cacheDirectory(), "builds"), began);
  expect(cached.filter(holdsKeys).map(({ path }) => path)).toEqual([]);
  expect(holdsKeys({ bytes: Buffer.from(printed.join()) })).toBe(false);
});
