// The inverse of `loadScenario`, in the style that a person would write.

import type { Value } from "@ambience/lidl-lang";
import { formatDuration } from "../quantities.ts";
import { draftOfValue, spell } from "../yaml/draft.ts";
import { describeConditions } from "./fault-steps.ts";
import type { FaultStep, Scenario, ScenarioStep } from "./types.ts";

type Unlocated<Step> = Step extends unknown ? Omit<Step, "location"> : never;

/** The steps that the user of a simulation can take. */
export type RecordedStep = Unlocated<
  Extract<ScenarioStep, { type: "call" | "wait" | "set" | "check" | FaultStep["type"] }>
>;

export interface RecordedScenario extends Pick<Scenario, "on" | "seed"> {
  deployment: string;
  steps: RecordedStep[];
}

/** Those with no text are left out. */
type Line = [key: string, text: string | false | undefined];

export function writeScenario({ deployment, on, seed, steps }: RecordedScenario): string {
  const head: Line[] = [
    ["format", "1"],
    ["deployments", flow([deployment])],
    ["on", on],
    ["seed", seed?.toString()],
  ];
  const items = steps.map((step) => `  - ${written(linesOf(step)).join("\n    ")}`);
  return [...written(head), "", "steps:", ...items, ""].join("\n");
}

function written(lines: Line[]): string[] {
  return lines.flatMap(([key, text]) => (text ? `${key}: ${text}` : []));
}

function linesOf(step: RecordedStep): Line[] {
  const background: Line = ["background", step.background && "true"];
  switch (step.type) {
    case "call":
      return [
        ["call", flow(`${step.instance}.${step.procedure}`)],
        ["as", step.as && flow(step.as)],
        ["with", Object.keys(step.with).length > 0 && flow(step.with)],
        ["within", step.withinMicros !== undefined && formatDuration(step.withinMicros)],
        ["repeat", step.repeat > 1 && String(step.repeat)],
        background,
        ["expect", step.expect !== undefined && flow(step.expect)],
        ["error", step.error],
      ];
    case "wait":
      return [["wait", formatDuration(step.micros)]];
    case "set":
      return [
        ["set", flow(step.device)],
        ["to", flow(step.to)],
      ];
    case "check":
      return [
        ["check", flow(step.device)],
        ["expect", flow(step.expect)],
      ];
    case "cut":
    case "heal":
    case "degrade":
      return [
        [step.type, flow(step.network)],
        ["at", step.at && flow(step.at)],
        ...describeConditions(step.type === "degrade" ? step.conditions : {}),
      ];
    case "crash":
      return [["crash", flow(step.group)]];
    default:
      return [[step.type, flow(step.node)], background];
  }
}

const flow = (value: Value) => spell(draftOfValue(value));
