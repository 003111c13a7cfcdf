// Measuring in rounds. Sides take turns, so that a change in the machine's load meets them all.

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const [below = NaN, above = NaN] = [sorted[(values.length - 1) >> 1], sorted[values.length >> 1]];
  return (below + above) / 2;
}

/** What each side measured, round by round. */
export async function inTurns<Side extends string>(
  rounds: number,
  sides: Record<Side, (round: number) => Promise<number> | number>,
): Promise<Record<Side, number[]>> {
  const names = Object.keys(sides) as Side[];
  const results = {} as Record<Side, number[]>;
  for (const name of names) results[name] = [];
  for (let round = 0; round < rounds; round++) {
    for (const name of names) results[name].push(await sides[name](round));
  }
  return results;
}

/** Each round's own ratio. */
export const ratios = (over: number[], under: number[]) =>
  over.map((value, round) => value / (under[round] ?? NaN));

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The first power of two for which `run(count)` lasts that long. Finding it warms the work up. */
export async function countLasting(milliseconds: number, run: (count: number) => Promise<unknown>) {
  await run(1);
  let count = 1;
  while ((await millisecondsOf(() => run(count))) < milliseconds) count *= 2;
  return count;
}
