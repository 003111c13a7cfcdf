import { expect, test } from "vitest";
import { build, simulate } from "../../../../kernel/test/support/projects.ts";
import { applyEdit, newServiceFiles } from "../../src/index.ts";
import { problemsOf } from "../support/project.ts";

test("a new service compiles and answers, even with a name that C++ has taken", async () => {
  const names = ["class", "time", "app", "rain-gauge"];
  const files = new Map<string, string>();
  let manifest = applyEdit("", { type: "add-node", name: "hub", platform: "nodejs" });
  manifest = applyEdit(manifest, { type: "add-group", name: "all", node: "hub" });
  for (const name of names) {
    for (const [path, text] of newServiceFiles(name, files)) files.set(path, text);
    manifest = applyEdit(manifest, { type: "add-instance", name, service: name, in: "all" });
  }
  files.set("deployment.yaml", manifest);
  expect(problemsOf(await build(files))).toEqual([]);

  const { call } = await simulate(files);
  for (const name of names) {
    const add = () => call(`${name}.add`, { amount: 2 });
    expect([await add(), await add()]).toEqual([2, 4]);
  }
});
