import { formatDiagnostic } from "@ambience/lidl-lang";
import { loadScenario } from "@ambience/manifest-model";
import { expect, test } from "vitest";
import { planOf, readProject, simulate } from "../../kernel/test/support/projects.ts";
import { runScenario } from "../src/index.ts";

async function outcomeOf(...steps: string[]) {
  const file = "tests/trial.yaml";
  const text = `steps:\n${steps.map((step) => `  - { ${step} }\n`).join("")}`;
  const files = readProject(new URL("../../examples/greenhouse", import.meta.url), {
    [file]: text,
  });
  const { scenario } = loadScenario(file, text, planOf(files));
  const failure = await runScenario((await simulate(files)).simulation, scenario);
  return failure && formatDiagnostic(failure);
}

const average = "call: thermostat.average, with: { samples: 1 }";

test("every kind of step takes effect", async () => {
  const outcome = await outcomeOf(
    `${average}, repeat: 3`,
    "cut: usb",
    `${average}, within: 100ms, error: timeout`,
    "heal: usb",
    "wait: 2s",
    `${average}, expect: 19`,
    "restart: shed",
    `${average}, expect: 16`,
  );
  expect(outcome).toBeUndefined();
});

test.each([
  [`${average}, expect: 16, repeat: 2`, "(call 2 of 2) gave 17, expected 16"],
  [`${average}, error: failed`, "gave 16, expected error failed"],
  ["call: thermostat.average, with: { samples: 0 }", "gave error failed, expected success"],
])("a step that fails says where and why: %s", async (step, why) => {
  const outcome = await outcomeOf("wait: 1ms", step);
  expect(outcome).toMatch(/^tests\/trial.yaml:3:\d+: error: thermostat.average /);
  expect(outcome).toContain(why);
});
