import { expect, test } from "vitest";
import { loadScenario, scenarioFiles } from "../../src/index.ts";
import {
  expectError,
  filesOf,
  greenhouse,
  marked,
  planOf,
  problemsOf,
  variant,
} from "../support/project.ts";

const file = "tests/a.yaml";
const plan = planOf(variant("service: probe", "service: fine"));

function stepsOf(text: string) {
  const loaded = loadScenario(file, text, plan);
  expect(problemsOf(loaded)).toEqual([]);
  return loaded.scenario?.steps.map(({ location, ...step }) => step);
}

test("reads every kind of step, in order", () => {
  const text = `steps:
  - call: probe.sample
  - wait: 2s
  - cut: usb
  - call: thermostat.average
    with: { samples: 4 }
    error: timeout
    repeat: 3
    within: 250ms
  - heal: usb
  - restart: shed
`;
  expect(stepsOf(text)).toEqual([
    { type: "call", instance: "probe", procedure: "sample", with: {}, repeat: 1 },
    { type: "wait", micros: 2_000_000 },
    { type: "cut", network: "usb" },
    {
      type: "call",
      instance: "thermostat",
      procedure: "average",
      with: { samples: 4 },
      error: "timeout",
      repeat: 3,
      withinMicros: 250_000,
    },
    { type: "heal", network: "usb" },
    { type: "restart", node: "shed" },
  ]);
  const lines = loadScenario(file, text, plan).scenario?.steps.map((s) => s.location.start.line);
  expect(lines).toEqual([2, 3, 4, 5, 10, 11]);
});

test.each([
  [
    "probe.sample, expect: { number: 6, celsius: 0.1000000001 }",
    { expect: { celsius: 0.1, number: 6 } },
  ],
  ["thermostat.average, with: { samples: 0 }, expect: 0", { with: { samples: 0 }, expect: 0 }],
  ["thermostat.advice, with: { room: 1.10 }, expect: ''", { with: { room: "1.10" }, expect: "" }],
  [
    "probe.calibrate, with: { offset: -9223372036854775808 }, expect: 9007199254740993",
    { with: { offset: -9223372036854775808n }, expect: 9007199254740993n },
  ],
  [
    "thermostat.water, with: { order: { stop: false }, beds: [], pins: [true, false] }, expect: shut",
    { with: { order: { stop: false }, beds: [], pins: [true, false] }, expect: "shut" },
  ],
])("reads values by their type: %s", (call, expected) => {
  expect(stepsOf(`steps: [{ call: ${call} }]`)).toMatchObject([expected]);
});

test.each(["timeout", "crashed", "denied", "busy", "too_large", "incompatible", "failed"])(
  "expects the error %s",
  (error) => {
    expect(stepsOf(`steps: [{ call: probe.sample, error: ${error} }]`)).toMatchObject([{ error }]);
  },
);

const water = (order: string, pins = "[true, true]") =>
  `{ call: thermostat.water, with: { order: ${order}, beds: [], pins: ${pins} } }`;

test.each([
  ["unknown-key", "‸cal: probe.sample", "did you mean 'call'?"],
  ["unknown-key", "{ call: probe.sample, ‸expects: 1 }", "did you mean 'expect'?"],
  ["unknown-key", "{ wait: 1s, ‸repeat: 2 }", "unknown key 'repeat'"],
  ["unknown-instance", "call: ‸prob.sample", "did you mean 'probe'?"],
  ["unknown-procedure", "call: ‸probe.sampel", "did you mean 'sample'?"],
  [
    "unknown-argument",
    "{ call: thermostat.average, with: { ‸sample: 1 } }",
    "did you mean 'samples'?",
  ],
  ["unknown-error", "{ call: probe.sample, error: ‸time_out }", "did you mean 'timeout'?"],
  ["unknown-network", "cut: ‸ubs", "did you mean 'usb'?"],
  ["unknown-node", "restart: ‸probe", "choose from: hub, shed, tab"],
  ["unknown-variant", water("{ ‸liters: 1 }"), "did you mean 'litres'?"],
  ["missing-key", "call: ‸thermostat.average", "missing the argument 'samples'"],
  ["missing-key", "{ call: probe.sample, ‸expect: { number: 1 } }", "missing the field 'celsius'"],
  ["missing-key", "call: ‸shed.led.set", "missing the argument 'on'"],
  ["bad-value", "call: ‸probe", "INSTANCE.PROCEDURE"],
  ["bad-value", "‸wait", "a step such as"],
  ["bad-value", "wait: ‸2", "with its unit"],
  ["bad-value", "{ call: probe.sample, repeat: ‸0 }", "from 1 to 1000000"],
  ["bad-value", "{ call: probe.sample, within: ‸0s }", "above zero"],
  ["bad-value", "{ call: thermostat.average, with: { samples: ‸256 } }", "bad u8"],
  ["bad-value", "{ call: thermostat.average, with: { samples: ‸1.5 } }", "bad u8"],
  ["bad-value", "{ call: probe.sample, ‸expect: }", "found nothing"],
  ["bad-value", water("‸{ stop: true, litres: 1 }"), "one variant"],
  ["bad-value", water("{ stop: true }", "‸[true]"), "expected 2 items"],
  ["bad-step", "{ call: probe.sample, ‸wait: 1s }", "a step does one thing"],
  ["bad-step", "‸expect: 1", "a step needs one of"],
  [
    "bad-step",
    "{ call: thermostat.average, with: { samples: 1 }, expect: 1, ‸error: busy }",
    "both",
  ],
])("%s: %s", (code, step, words) => {
  const { text, start } = marked(`steps:\n  - ${step}\n`);
  const loaded = loadScenario(file, text, plan);
  expectError(loaded, { file, start, code, words });
  expect(loaded.scenario).toBeUndefined();
});

test.each([
  ["missing-key", "‸", "add 'steps: ...'"],
  ["no-steps", "‸steps: []", "tests nothing"],
  ["no-deployments", "‸deployments: []\nsteps: [wait: 1s]", "never run"],
])("a scenario that tests nothing is an error: %s", (code, written, words) => {
  const { text, start } = marked(written);
  expectError(loadScenario(file, text, plan), { file, start, code, words });
});

test.each([
  ["deployment.yaml", "deployment.yaml"],
  ["default", "deployment.yaml"],
  ["deployment-field.yaml", "deployment-field.yaml"],
  ["field", "deployment-field.yaml"],
])("'deployments: [%s]' runs under %s only", (name, deployment) => {
  const files = filesOf(greenhouse, { "deployment-field.yaml": greenhouse });
  const under = (chosen: string) =>
    loadScenario(file, `deployments: [${name}]\nsteps: [wait: 1s]`, plan, chosen, files);
  expect(under(deployment)).toMatchObject({ scenario: { file }, diagnostics: [] });
  expect(under("deployment-lab.yaml")).toEqual({ skipped: true, diagnostics: [] });
});

test("a misspelt deployment is not skipped in silence", () => {
  const text = "deployments: [deploymnt.yaml]\nsteps: [cut: elsewhere]";
  expect(problemsOf(loadScenario(file, text, plan, "deployment.yaml", filesOf()))).toEqual([
    "tests/a.yaml:1:15: warning: the project has no deployment 'deploymnt.yaml'\n  hint: did you mean 'deployment.yaml'?",
  ]);
});

test("scenarios are the YAML files in tests/, in name order", () => {
  const files = filesOf(greenhouse, { "tests/b.yaml": "", "tests/a.yml": "", "tests/c.md": "" });
  expect(scenarioFiles(files)).toEqual(["tests/a.yml", "tests/b.yaml"]);
});
