import { readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { Compiler } from "../../../packages/image-builder/src/compile/compiler.ts";
import { describeFailure, runSeed } from "./swarm.ts";
import { Workbench } from "./workbench.ts";

const SEEDS = 300;

const bench = await Workbench.open();
afterEach(() => vi.restoreAllMocks());

test(`${SEEDS} seeds keep every rule`, { timeout: 600_000 }, async () => {
  const seen = new Set<string>();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { problems, verdicts } = await runSeed(bench, seed);
    expect(problems, describeFailure(seed, problems)).toEqual([]);
    for (const verdict of verdicts) seen.add(verdict);
  }
  // The faults really reach the calls.
  expect(seen).toEqual(
    new Set(["right", "unknown", "timeout", "crashed", "busy", "too_large", "incompatible"]),
  );
});

/** From now on, the kernel is compiled with a changed copy of one of its files. */
function sabotage(path: string, sound: string, broken: string): void {
  const text = readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
  expect(text.split(sound), `${path} has the line to break, once`).toHaveLength(2);
  const compile = Compiler.prototype.object;
  vi.spyOn(Compiler.prototype, "object").mockImplementation(function (what, source) {
    const changed = source.replace(`#include "${path}"`, () => text.replace(sound, broken));
    return compile.call(this, what, changed);
  });
}

test.for([
  {
    fault: "a server that takes a repeated request for a new one",
    path: "server.cpp",
    sound: "if (age == 0)",
    broken: "if (age == 0 && known->at == stage::receiving)",
    rule: "at most once",
  },
  {
    fault: "a client that sends a call again after its server has restarted",
    path: "client_answers.cpp",
    sound: "each.at == stage::sending && age + drift <= safe_age",
    broken: "!each.request.view().empty() || age + drift <= safe_age",
    rule: "at most once",
  },
  {
    fault: "a server that never frees its records",
    path: "server.cpp",
    sound: "extract(record);",
    broken: "record.unlist();",
    rule: "leak",
  },
])("$fault is caught", async ({ path, sound, broken, rule }) => {
  sabotage(`node/overlay/${path}`, sound, broken);
  let caught = false;
  for (let seed = 1; seed <= SEEDS && !caught; seed++) {
    caught = (await runSeed(bench, seed)).problems.some((each) => each.startsWith(`${rule}:`));
  }
  expect(caught).toBe(true);
});
