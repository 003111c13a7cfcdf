import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ensureRenode } from "../src/index.ts";
import { isInstalled } from "../src/install-once.ts";
import { renodeEnvironment } from "../src/renode.ts";
import { startSetup, useEmptyCache } from "./support/machine.ts";

test("a real installation that is killed partway is whole after the next", async () => {
  useEmptyCache();
  const environment = renodeEnvironment();
  const killed = startSetup();
  const hasBegun = () => existsSync(join(environment.directory, "lib"));
  await expect.poll(hasBegun, { interval: 5, timeout: 120_000 }).toBe(true);
  process.kill(-killed.pid, "SIGKILL");
  await killed.status;
  expect(isInstalled(environment)).toBe(false);

  const { program, directory, env } = await ensureRenode();
  const version = execFileSync(program, ["--version"], { cwd: directory, env, encoding: "utf8" });
  expect(version).toContain("Renode v1.16.1");
});
