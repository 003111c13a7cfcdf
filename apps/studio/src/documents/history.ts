import { mergeCleanly, type Text } from "./merge.ts";

interface Change {
  path: string;
  before: Text;
  after: Text;
}

/** What one undo takes back: a gesture or a burst of typing, in any number of files. */
export interface Step {
  /** Reads well after "Undo", such as "move thermostat". */
  label: string;
  changes: Change[];
  /** For typing, the time of its last key in milliseconds. */
  typedAt?: number;
}

const maxSteps = 500;
const typingPause = 800;

/** Adds a step, or extends the last one if this goes on with its typing. */
export function record(steps: readonly Step[], step: Step): Step[] {
  const last = steps.at(-1);
  const earlier = last?.changes[0];
  const later = step.changes[0];
  const goesOn =
    last?.typedAt !== undefined &&
    step.typedAt !== undefined &&
    step.typedAt - last.typedAt < typingPause &&
    earlier?.path === later?.path &&
    // Otherwise an outside change came between, which must not become part of the step.
    earlier?.after === later?.before;
  if (!goesOn || !earlier || !later) return [...steps.slice(1 - maxSteps), step];
  if (earlier.before === later.after) return steps.slice(0, -1);
  return [...steps.slice(0, -1), { ...step, changes: [{ ...later, before: earlier.before }] }];
}

/**
 * The step that takes `step` back from the present texts and keeps what others have changed since,
 * or the path of a file in which that cannot be done.
 */
export function reverse(step: Step, textOf: (path: string) => Text): Step | { blockedBy: string } {
  const changes: Change[] = [];
  for (const { path, before, after } of step.changes) {
    const reverted = mergeCleanly(after, textOf(path), before);
    if (reverted === undefined) return { blockedBy: path };
    changes.push({ path, before: textOf(path), after: reverted });
  }
  return { label: step.label, changes };
}
