import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { expect, test } from "vitest";
import { loadLesson, prepareWork } from "../src/index.ts";

const root = fileURLToPath(new URL("../../../examples/lessons/01-first-service", import.meta.url));
const folder = new Map(
  readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((file) => [relative(root, file), readFileSync(file, "utf8")]),
);

const load = (changes: Record<string, string | undefined> = {}) =>
  loadLesson(
    "first",
    new Map(
      [...new Map([...folder, ...Object.entries(changes)])].filter(
        ([, text]) => text !== undefined,
      ),
    ),
  );
const edited = (file: string, from: string | RegExp, to: string) => ({
  [file]: folder.get(file).replace(from, to),
});
const { lesson } = load();
const hidden = "hidden/other-temperatures.yaml";

test("what a student gets has the visible checks, and nothing hidden or solved", () => {
  expect(lesson.view).toMatchObject({ id: "first", hiddenChecks: 1 });
  expect(lesson.view.checks[0]).toBe("It converts Celsius to Fahrenheit");
  expect(lesson.starter.get("tests/1-convert.yaml")).toContain("    usb: { kind: serial }\n");
  const given = JSON.stringify([lesson.view, [...lesson.starter]]);
  expect(given).not.toContain("other temperatures");
  expect(lesson.starter.get("services/station/station.cpp")).not.toContain("32");
});

test.each([
  [{ "lesson.yaml": undefined }, "lesson.yaml:1:1: error: this folder has no lesson.yaml"],
  [edited("lesson.yaml", "format: 1", "format: 2"), "lesson.yaml:1:9: error: format 2 is newer"],
  [edited("lesson.yaml", "summary", "sumary"), "lesson.yaml:3:1: error: unknown key 'sumary'"],
  [edited("lesson.yaml", "Your first", "x".repeat(200)), "at most 120 characters"],
  [edited("lesson.yaml", "services/probe]", "services/prob]"), "did you mean 'services/probe'?"],
  [edited("lesson.yaml", "station.cpp", "station.c"), "error: unknown file"],
  [edited("lesson.yaml", "serial", "cereal"), "lesson.yaml:8:18: error: unknown network kind"],
  [edited("lesson.yaml", "node: tab", "node: shed"), "lesson.yaml:11:16: error: in the solution"],
  [edited(hidden, /title.*\n/, ""), `${hidden}:1:1: error: a check needs a 'title'`],
  [edited(hidden, "steps", "on: live\nsteps"), "this one would be skipped"],
  [edited(hidden, "steps:", "steps:\n  - rollout: default"), "a check cannot roll out"],
  [edited("checks/2-outside.yaml", "outside,", "inside,"), "checks/2-outside.yaml:3:13: error"],
  [{ [hidden]: "{ title: a, steps: [wait: 1s] }" }, "cannot be added to the end"],
  [{ "hidden/notes.txt": "" }, "hidden/notes.txt:1:1: error: this is not a check"],
  [{ "starter/../x.md": "" }, "a project cannot hold this file"],
  [{ "starter/tests/a.yaml": "" }, "a lesson's tests are its checks"],
  [{ "solution/interfaces/more.lidl": "" }, "the solution cannot change it"],
  [{ "solution/deployment.yaml": "format: 1\nnodes: 3" }, "solution/deployment.yaml:2:8: error"],
  [{ "starter/big.md": "x".repeat(9 << 20) }, "of 8 MiB in all"],
])("a faulty lesson is refused at its fault: %#", (changes, problem) => {
  const { lesson, diagnostics } = load(changes);
  expect(lesson).toBeUndefined();
  expect(diagnostics.map(formatDiagnostic)).toEqual([expect.stringContaining(problem)]);
});

test("the revision follows what decides a grade, and not the wording", () => {
  const revisionAfter = (changes: Record<string, string>) => load(changes).lesson.revision;
  expect(revisionAfter(edited("lesson.yaml", "Call a service", "Begin"))).toBe(lesson.revision);
  for (const change of [
    edited(hidden, "59", "60"),
    edited("lesson.yaml", "serial", "serial, loss: 1%"),
    edited("starter/services/probe/probe.cpp", "5.0F", "6.0F"),
  ]) {
    expect(revisionAfter(change)).not.toBe(lesson.revision);
  }
});

test("fixed files come from the lesson, and no test reaches the compiler", () => {
  const probe = "services/probe/probe.cpp";
  const added = "services/probe/mine.cpp";
  const work = prepareWork(lesson, new Map(lesson.starter).set(probe, "mine").set(added, "mine"));
  expect(work.files.get(probe)).toBe(lesson.starter.get(probe));
  expect([...work.files.keys()].filter((file) => /mine|tests|hidden/.test(file))).toEqual([]);
  expect(work.overruled).toEqual([probe, added]);
});

test("what the lesson fixes means the same in each check", () => {
  const { diagnostics } = load(edited("lesson.yaml", "node: tab", "node: tab, config: ~"));
  expect(diagnostics).toEqual([]);
});

test("a check may show a picture to a board's camera that the manifest does not use", () => {
  const files = new Map([
    ["lesson.yaml", "format: 1\ntitle: T\nsummary: S\nsteps: [{ title: A, text: B }]"],
    ["starter/deployment.yaml", "format: 1\nnodes: { trap: { platform: stm32f746-disco } }"],
    ["starter/pictures/elk.pgm", "P2 1 1 1 1"],
    ["checks/elk.yaml", "title: Elk\nsteps: [{ set: trap.camera, to: pictures/elk.pgm }]"],
  ]);
  const { lesson, diagnostics } = loadLesson("trap", files);
  expect(diagnostics).toEqual([]);
  expect(prepareWork(lesson, lesson.starter).plan.pictures).toHaveProperty(["pictures/elk.pgm"]);
});
