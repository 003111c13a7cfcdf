import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Each takes a minute or more. Begun last, it would leave the other workers idle. */
const longest = /\/(compose|field|fuzz|links|package|power-loss|same-images|swarm)\.slow\./;

function rankOf({ moduleId, project }: TestSpecification): number {
  if (longest.test(moduleId)) return 0;
  // Together, since each of them also ends a shared process.
  return project.config.isolate ? 1 : 2;
}

export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
