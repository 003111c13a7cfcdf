// Seeded simulations of the kernel under faults. docs/internals/testing.md has the options.

import { describeFailure, runSeed } from "../../kernel/test/swarm/swarm.ts";
import { Workbench } from "../../kernel/test/swarm/workbench.ts";
import { readOptions } from "../options.ts";
import { CheckFailed } from "../task.ts";

const { numbers } = readOptions(["seeds", "from", "replay"]);
const { replay } = numbers;
const { from = 1, seeds = 10_000 } = replay === undefined ? numbers : { from: replay, seeds: 1 };

const bench = await Workbench.open();
const tally = new Map<string, number>();
let failures = 0;
for (let done = 1; done <= seeds; done++) {
  const seed = from + done - 1;
  const log = replay === undefined ? undefined : console.log;
  const { problems, verdicts } = await runSeed(bench, seed, log);
  for (const verdict of verdicts) tally.set(verdict, (tally.get(verdict) ?? 0) + 1);
  if (problems.length > 0) {
    failures++;
    console.error(describeFailure(seed, problems));
  }
  if (done % 100 === 0 || done === seeds) {
    const calls = [...tally].sort().map(([verdict, count]) => `${count} ${verdict}`);
    console.error(`${done} of ${seeds} seeds, ${failures} failed. Calls: ${calls.join(", ")}`);
  }
}
if (failures > 0) throw new CheckFailed(`${failures} of ${seeds} seeds failed.`);
