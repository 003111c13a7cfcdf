import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ambience, fails, succeeds } from "./support/command.ts";
import { copyExample } from "./support/examples.ts";

test("an author is told whether the starter fails and the solution passes", async () => {
  const root = await copyExample("lessons/01-first-service");
  const check = ["lesson", "check", "--no-sandbox"];
  expect(await succeeds(root, ...check)).toMatch(/^fails +passes +It converts Celsius/m);

  await cp(join(root, "solution"), join(root, "starter"), { recursive: true });
  expect(await fails(1, root, ...check)).toContain("The starter passes every check");

  await writeFile(
    join(root, "hidden/more.yaml"),
    "title: More\nsteps: [{ traffic: usb, over: 1MiB }]",
  );
  const { status, stdout, stderr } = await ambience(root, ...check);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^fails +fails +More \(hidden\)/m);
  expect(stderr).toMatch(/^hidden\/more.yaml:2:11: error: usb carried/m);
});
