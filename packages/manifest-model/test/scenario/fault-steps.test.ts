import fc from "fast-check";
import { expect, test } from "vitest";
import { loadProject, loadScenario, type RecordedStep, writeScenario } from "../../src/index.ts";

const { plan } = loadProject(
  new Map([
    [
      "deployment.yaml",
      `format: 1
networks: { "null": { kind: udp } }
nodes: { hub: { platform: nodejs } }
groups: { empty: { node: hub } }
instances: { echo: { service: echo, in: hub } }`,
    ],
    ["interfaces/echo.lidl", "service echo { say(text: string, size: f64, big: i64) -> string; }"],
    ["services/echo/service.yaml", "implements: echo"],
    ["services/echo/echo.cpp", ""],
  ]),
);
const load = (text: string) => loadScenario("tests/a.yaml", text, plan);
const write = (steps: RecordedStep[]) =>
  writeScenario({ deployment: "deployment.yaml", on: "sim", seed: 0, steps });

test.each([
  ['{ degrade: "null" }', "needs one or more of: latency"],
  ['{ degrade: "null", loss: 20 }', "a number from 0 to 1"],
  ['{ cut: "null", loss: 1 }', "unknown key 'loss'"],
  ['{ cut: "null", at: hub }', "unknown member 'hub'"],
  ["{ crash: empty }", "unknown group 'empty'"],
  ["{ power-off: echo }", "unknown node 'echo'"],
  ["{ power-on: hub, background: true }", "unknown key 'background'"],
  ["{ call: echo.say, background: true, repeat: 2 }", "cannot have 'repeat'"],
])("%s is refused", (step, message) => {
  const { scenario, diagnostics } = load(`steps:\n  - ${step}`);
  expect(scenario).toBeUndefined();
  expect(diagnostics).toContainEqual(
    expect.objectContaining({
      message: expect.stringContaining(message),
      start: expect.objectContaining({ line: 2 }),
    }),
  );
});

test("a scenario is written as a person would", () => {
  const say = { type: "call", instance: "echo", procedure: "say", repeat: 1 } as const;
  const text = write([
    { type: "wait", micros: 1_500_000 },
    { type: "degrade", network: "null", conditions: { latencyMicros: 20_000, loss: 0.2 } },
    { ...say, with: { text: "hi", size: 1.5, big: 2n }, expect: "hi there" },
  ]);
  expect(text).toBe(`format: 1
deployments: [deployment.yaml]
on: sim
seed: 0

steps:
  - wait: 1.5s
  - degrade: "null"
    latency: 20ms
    loss: 20%
  - call: echo.say
    with: { text: hi, size: 1.5, big: 2 }
    expect: hi there
`);
});

test("any text, number, time or rate reads back as it was written", () => {
  const texts = fc.oneof(fc.string({ unit: "binary" }), fc.string(), fc.constantFrom("null", "~"));
  const values = fc.record({ text: texts, size: fc.double(), big: fc.constant(2n ** 63n - 1n) });
  const conditions = fc.record({
    jitterMicros: fc.nat(2 ** 31 - 1),
    bitsPerSecond: fc.integer({ min: 1 }),
    loss: fc.double({ min: 0, max: 1, noNaN: true }),
  });
  const property = fc.property(values, conditions, (given, degraded) => {
    const steps: RecordedStep[] = [
      {
        type: "call",
        instance: "echo",
        procedure: "say",
        with: given,
        repeat: 1,
        expect: given.text,
      },
      { type: "degrade", network: "null", conditions: degraded },
    ];
    expect(load(write(steps)).scenario).toMatchObject({ seed: 0, steps });
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
