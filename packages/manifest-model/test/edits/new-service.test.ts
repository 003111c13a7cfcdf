import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ImageBuilder } from "@ambience/image-builder";
import { Simulation } from "@ambience/wasm-node";
import { expect, onTestFinished, test } from "vitest";
import { applyEdit, loadProject, newServiceFiles } from "../../src/index.ts";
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
  const { plan, diagnostics } = loadProject(files.set("deployment.yaml", manifest));
  if (!plan) throw new Error(problemsOf({ diagnostics }).join("\n"));

  const outputDirectory = await mkdtemp(join(tmpdir(), "ambience-"));
  onTestFinished(() => rm(outputDirectory, { recursive: true }));
  const builder = await ImageBuilder.open({});
  const built = await builder.build({ plan, files, outputDirectory, sim: true });
  expect(problemsOf(built)).toEqual([]);

  const images = new Map(
    built.ok ? built.images.map(({ node, bytes }) => [node, bytes.image]) : [],
  );
  const simulation = await Simulation.start({ plan, images });
  onTestFinished(() => simulation.stop());
  for (const instance of names) {
    const add = () => simulation.call({ instance, procedure: "add", with: { amount: 2 } });
    expect([await add(), await add()]).toMatchObject([{ value: 2 }, { value: 4 }]);
  }
});
