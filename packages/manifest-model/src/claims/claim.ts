// What a scenario says of the plan. A claim that is false is no error: it fails when it is run.

import type { ScenarioStep } from "../scenario/types.ts";
import type { Reader } from "../yaml/reader.ts";
import type { Entry } from "../yaml/tree.ts";

export type PlanStep = Extract<ScenarioStep, { type: "plan" }>;

/** Nothing if the entry was not written. `unmet` says what is wrong, if anything is. */
export function claim(
  reader: Reader,
  entry: Entry | undefined,
  unmet: string | false | undefined,
): PlanStep[] {
  if (!entry) return [];
  const { key, value } = entry;
  const end = value.kind === "scalar" && !value.aliasOf ? Math.max(value.end, key.end) : key.end;
  const location = reader.locate({ start: key.start, end });
  return [{ type: "plan", ...(unmet && { unmet }), location }];
}
