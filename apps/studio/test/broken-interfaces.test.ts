import { expect, test } from "vitest";
import {
  filesOf,
  load,
  planOf,
  replaced,
} from "../../../packages/manifest-model/test/support/project.ts";
import { brokenInterfaces, proceduresOn } from "../src/flash/broken-interfaces.ts";

const lidl = "interfaces/farm.lidl";
const plan = planOf();
const flashed = plan.nodes.map(({ name, location }) => ({
  name,
  location,
  procedures: proceduresOn(plan, name),
}));

/** `shed` serves `sample`, `tab` calls it, and `hub` only forwards. */
function warningsAfter(from: string, to: string): string[] {
  const text = (filesOf().get(lidl) ?? "").replaceAll(from, to);
  expect(text).not.toBe(filesOf().get(lidl));
  return brokenInterfaces(load(undefined, { [lidl]: text }), flashed).map(
    ({ start, message }) => `${start.line}:${start.column} ${message.replace(/ flashed.*/, "")}`,
  );
}

test.each([
  ["a new procedure", "sample() -> reading;", "sample() -> reading; reset();"],
  ["a doc comment", "service sensor", "/// Measures.\nservice sensor"],
  ["a renamed type", "reading", "sampled"],
  ["an interface that no image has", "offset: i64", "offset: u8"],
  ["a syntax error", "sample()", "sample("],
  ["the loss of a procedure that is only served", "average(samples: u8) -> f32;", ""],
])("%s breaks no flashed node", (_, from, to) => {
  expect(warningsAfter(from, to)).toEqual([]);
});

test.each([
  ["celsius: f32", "celsius: f64", "5:18 `sample` has changed since shed, tab were"],
  ["samples: u8", "samples: u16", "8:3 `average` has changed since tab was"],
  ["sample()", "take()", "5:18 `sample` is gone or renamed since shed, tab were"],
  ["sample() -> reading;", "", "5:9 `sample` is gone or renamed since tab was"],
  [" sensor", " meter", "5:9 the interface `farm::sensor` is gone or renamed since shed, tab were"],
])("changing %j to %j names the nodes that it breaks", (from, to, warning) => {
  expect(warningsAfter(from, to)).toEqual([warning]);
});

test("a wire that is narrowed calls only what it allows", () => {
  const deployment = filesOf().get("deployment.yaml") ?? "";
  const narrowed = replaced(deployment, "sensor: probe", "sensor: { to: probe, allow: [sample] }");
  const wider = replaced(filesOf().get(lidl) ?? "", "sample()", "reset(); sample()");
  const calls = proceduresOn(planOf(narrowed, { [lidl]: wider }), "tab").filter(
    ({ role }) => role === "calls",
  );
  expect(calls.map(({ name }) => name)).toEqual(["sample"]);
});
