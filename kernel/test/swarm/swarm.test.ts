import { expect, test } from "vitest";
import { describeFailure, runSeed } from "./swarm.ts";
import { Workbench } from "./workbench.ts";

const bench = await Workbench.open();

// In 2344, a link drops every frame of some slots. In 5995, the owner calls a board whose kernel has
// no memory left.
test.for([1, 2, 3, 4, 5, 6, 7, 8, 2344, 5995])("seed %i keeps every rule", async (seed) => {
  const { problems } = await runSeed(bench, seed);
  expect(problems, describeFailure(seed, problems)).toEqual([]);
});

test("a seed gives the same frames and events at the same times, and another does not", async () => {
  const traceOf = async (seed: number) => (await runSeed(bench, seed)).trace;
  const first = await traceOf(1);
  expect(await traceOf(2)).not.toBe(first);
  expect(await traceOf(1)).toBe(first);
});
