import { basename } from "node:path";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/**
 * From an empty cache, each is among the longest of its stage. Begun last, it would leave the other
 * workers idle, and with no times to go by, Vitest begins with the largest files.
 */
const longest = `lint native camera-trap.slow compose.slow constructs.slow enforcement.slow
  ethernet.slow field.slow fuzz.slow guarded-lamp.slow live-board.slow package.slow power-loss.slow
  same-images.slow swarm.slow`.split(/\s+/);

function rankOf({ moduleId, project }: TestSpecification): number {
  if (longest.includes(basename(moduleId, ".test.ts"))) return 0;
  // Together, since each of them also ends a shared process.
  return project.config.isolate ? 1 : 2;
}

export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
