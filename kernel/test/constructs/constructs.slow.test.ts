// Every construct of lidl, between two real services, in each placement.

import { formatDiagnostic, normalizeValue } from "@ambience/lidl-lang";
import { findProcedure, loadScenario } from "@ambience/manifest-model";
import { runScenario } from "@ambience/wasm-node";
import fc from "fast-check";
import { expect, test } from "vitest";
import { messagesOf, seed } from "../../../packages/lidl-lang/test/support/arbitraries.ts";
import { planOf, readProject, simulate } from "../support/projects.ts";

test.each([
  ["direct", "shared"],
  ["ipc", "near"],
  ["network", "far"],
])("%s calls carry every construct", async (kind, group) => {
  const files = readProject(new URL("project", import.meta.url));
  const manifest = files.get("deployment.yaml");
  files.set("deployment.yaml", manifest.replace("mirror, in: shared", `mirror, in: ${group}`));
  const plan = planOf(files);
  expect(plan.bindings.find(({ client }) => client === "relay").kind).toBe(kind);
  const { simulation, call, logs } = await simulate(files);

  const file = "tests/constructs.yaml";
  const { scenario, diagnostics } = loadScenario(file, files.get(file), plan);
  expect(diagnostics.map(formatDiagnostic)).toEqual([]);
  expect(await runScenario(simulation, scenario)).toBeUndefined();
  expect(logs()).toEqual(expect.arrayContaining(["wanted none", "wanted true"]));

  const { result } = findProcedure(plan, "relay", "echo");
  for (const variant of result.fields) {
    for (const value of fc.sample(messagesOf([variant]), { seed, numRuns: 10 })) {
      expect(await call("relay.echo", { this: value })).toEqual(normalizeValue(result, value));
    }
  }
});
