import { BaseSequencer, type TestSpecification } from "vitest/node";
import { needsOwnModules } from "./own-modules.ts";

/** Each takes a minute or more. Begun last, it would leave the other workers idle. */
const longest = /\/(compose|field|fuzz|links|package|power-loss|same-images|swarm)\.slow\./;

function rankOf({ moduleId }: TestSpecification): number {
  if (longest.test(moduleId)) return 0;
  // Together, so that the files between them do not load their modules again too.
  return needsOwnModules(moduleId) ? 1 : 2;
}

export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
