import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ambience, succeeds } from "./support/command.ts";
import { copyExample } from "./support/examples.ts";

async function resolverThatOnlyMoves(): Promise<string> {
  const root = await copyExample("resolver");
  for (const name of ["added", "caching", "load"]) await rm(join(root, `tests/${name}.yaml`));
  return root;
}

test.each(["sim", "live"])("the resolver's cache moves with no failed call, on %s", async (on) => {
  expect(await succeeds(await resolverThatOnlyMoves(), "test", "--on", on)).toMatch(
    /the rollout to deployment-far.yaml finished: \d+ calls, 0 failed\n1 passed/,
  );
});

test("a rollout step fails on a failed call, on too few calls, and on the wrong end", async () => {
  const root = await resolverThatOnlyMoves();
  const during = "during: { call: cache.resolve, as: client, with: { name: pear.test }";
  const scenarios = {
    cut: `{ cut: uplink }, { rollout: far, ${during}, within: 100ms, every: 1s } }`,
    few: `{ rollout: far, ${during}, every: 1s }, calls: { over: 50 } }`,
    moving: "{ rollout: far, ends: rolled-back }",
  };
  for (const [name, steps] of Object.entries(scenarios)) {
    await writeFile(join(root, `tests/${name}.yaml`), `steps: [${steps}]`);
  }
  const { status, stderr } = await ambience(root, "test");
  expect(stderr).toMatch(
    /cut\.yaml:1:\d+: error: .* failed \(\d ended in timeout\) were \d, expected under 1/,
  );
  expect(stderr).toMatch(/few\.yaml:1:\d+: error: the calls .* were \d, expected over 50/);
  expect(stderr).toMatch(/moving\.yaml:1:\d+: error: .* finished, expected it to roll back/);
  expect(status).toBe(1);
});
