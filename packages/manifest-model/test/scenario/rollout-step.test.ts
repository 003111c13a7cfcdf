import { expect, test } from "vitest";
import {
  loadScenario,
  loadSuite,
  mentionsIn,
  scenariosOf,
  withDeploymentRenamed,
} from "../../src/index.ts";
import { filesOf, greenhouse, planOf, problemsOf, variant } from "../support/project.ts";

const others = {
  "deployment-edge.yaml": `${variant("in: tab", "in: hub")}  spare: { service: probe, in: hub }\n`,
  "deployment-bare.yaml": greenhouse.slice(0, greenhouse.indexOf("  thermostat:")),
  "deployment-broken.yaml": variant("in: tab", "in: nowhere"),
};
const load = (steps: string) =>
  loadScenario(
    "tests/a.yaml",
    `steps: [${steps}]`,
    planOf(),
    undefined,
    filesOf(greenhouse, others),
  );

test("by default a rollout must finish, and no call may fail", () => {
  const { scenario } = load("{ rollout: edge, during: { call: probe.sample, as: thermostat } }");
  expect(scenario.steps).toMatchObject([
    {
      deployment: "deployment-edge.yaml",
      ends: "finished",
      during: { instance: "probe", as: "thermostat", everyMicros: 20_000 },
      failed: { under: 1 },
    },
  ]);
});

test("the steps after it are held against what then runs", () => {
  expect(problemsOf(load("{ rollout: edge }, { call: spare.sample }"))).toEqual([]);
  expect(problemsOf(load("{ rollout: edge, ends: rolled-back }, { call: spare.sample }"))).toEqual([
    expect.stringContaining("unknown instance 'spare'"),
  ]);
});

test.each([
  ["{ rollout: edg }", "the project has no deployment 'edg'"],
  ["{ rollout: interfaces/farm.lidl }", "the project has no deployment"],
  ["{ rollout: broken }", "deployment-broken.yaml has errors"],
  ["{ rollout: edge, ends: well }", "unknown end of a rollout 'well'"],
  ["{ rollout: edge, failed: { under: 2 } }", "there are no calls to count"],
  ["{ rollout: edge, during: { call: probe.sample }, calls: {} }", "needs 'under' or 'over'"],
  ["{ rollout: edge, during: { call: probe.sample, every: 0s } }", "1ms"],
  ["{ rollout: edge, during: { call: probe.smple } }", "unknown procedure"],
  ["{ rollout: bare, during: { call: probe.sample, as: thermostat } }", "'thermostat' is not in"],
])("%s is refused", (step, words) => {
  expect(problemsOf(load(step))).toEqual([expect.stringContaining(words)]);
});

test("only the command is offered such a scenario", () => {
  const files = filesOf(greenhouse, { ...others, "tests/a.yaml": "steps: [{ rollout: edge }]" });
  const suite = loadSuite(files, "deployment.yaml", planOf());
  expect([scenariosOf(suite).length, scenariosOf(suite, "sim").length]).toEqual([1, 0]);
});

test("renaming finds its deployment and what it calls", () => {
  const text = "steps: [{ rollout: edge, during: { call: probe.sample } }]\ndeployments: [edge]\n";
  expect(withDeploymentRenamed(text, "deployment-edge.yaml", "deployment-rim.yaml")).toBe(
    text.replaceAll("edge", "rim"),
  );
  expect(mentionsIn(text)).toMatchObject([{ kind: "instance", name: "probe" }]);
});
