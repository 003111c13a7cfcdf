import { readdir } from "node:fs/promises";
import { explain, parseToken } from "@ambience/caplets";
import { expect, test } from "vitest";
import {
  copyGreenhouse,
  scratchFolder,
} from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { fails, start, succeeds } from "./support/command.ts";

test("token mints, narrows with no project, and explains", async () => {
  const [root, elsewhere] = [await copyGreenhouse(), await scratchFolder()];
  const before = Date.now() / 1000;
  const allow = ["--allow", "average", "--allow", "advice"];
  const wide = await succeeds(elsewhere, "token", root, "thermostat", ...allow, "--expires", "1h");
  expect(wide).toMatch(/^amb1\.[\w-]+\n$/);

  const narrowing = start(
    elsewhere,
    ...["token", "--narrow", "-", "--allow", "average", "--range", "samples=1..8"],
    ...["--from-node", "hub", "--from-address", "10.0.0.0/8", "--holder", "bob"],
  );
  narrowing.child.stdin.end(wide);
  const narrow = (await narrowing.ended).stdout.trim();
  expect(await readdir(elsewhere)).toEqual([]);
  const { expires = 0, ...limits } = explain(parseToken(narrow)).effective;
  expect(limits).toEqual({
    allow: ["average"],
    where: [{ expression: "samples >= 1 && samples <= 8" }],
    nodes: ["hub"],
    addresses: ["10.0.0.0/8"],
    holders: ["bob"],
  });
  expect(expires).toBeGreaterThanOrEqual(before + 3600);
  expect(expires).toBeLessThanOrEqual(Date.now() / 1000 + 3601);

  expect(await succeeds(root, "token", ".", "--explain", narrow)).toMatch(
    /^It allows average of thermostat\.\n.*\nIt is from this project's key\.\n$/s,
  );
  const widening = ["token", "--narrow", narrow, "--allow", "advice"];
  expect(await fails(2, elsewhere, ...widening)).toContain("narrowing cannot add to it");
  const other = await copyGreenhouse();
  expect(await fails(1, other, "token", ".", "--explain", narrow)).toContain("another project");
  await succeeds(root, "token", "--revoke", wide);
  expect(await fails(1, root, "token", ".", "--explain", narrow)).toContain("revoked, at frame 1");
});

test("token points at the mistake in an expression", async () => {
  const root = await copyGreenhouse();
  expect(await fails(2, root, "token", "thermostat", "--where", "average: 1 < sampels")).toBe(
    `error: --where: \`sampels\` is neither an argument of \`average\` nor a fact of the node
  1 < sampels
      ^^^^^^^
  hint: did you mean \`samples\`?
`,
  );
});
