import type { Diagnostic } from "@ambience/lidl-lang";
import { fixedKeys, readFixed } from "../claims/fixed.ts";
import { placedKeys, readPlaced } from "../claims/placed.ts";
import { readWired, wiredKeys } from "../claims/wired.ts";
import type { Plan } from "../plan/types.ts";
import { defaultDeployment, deploymentsNamed, manifestFiles } from "../project/files.ts";
import type { ProjectFiles } from "../project/types.ts";
import { duration, seeds, wholeNumber } from "../quantities.ts";
import { Reader } from "../yaml/reader.ts";
import { quote, suggest } from "../yaml/report.ts";
import { type Entry, findEntry } from "../yaml/tree.ts";
import { readCallee } from "./call-step.ts";
import { readTwinStep } from "./device-steps.ts";
import { faultOptions, faultVerbs, isFaultVerb, readFault } from "./fault-steps.ts";
import { boundKeys, meterVerbs, readBounds, readMeterStep } from "./meter-steps.ts";
import { readRolloutStep, rolloutKeys } from "./rollout-step.ts";
import type { CallError, Scenario, ScenarioStep, Subject } from "./types.ts";

export const callErrors: readonly CallError[] = [
  "timeout",
  "crashed",
  "denied",
  "busy",
  "too_large",
  "incompatible",
  "failed",
];

export interface LoadedScenario {
  /** Absent if it has an error or is skipped. */
  scenario?: Scenario;
  /** Its `deployments` leave this one out. */
  skipped?: true;
  diagnostics: Diagnostic[];
}

const verbs = [
  "call",
  "wait",
  ...faultVerbs,
  "press",
  "set",
  "check",
  "placed",
  "wired",
  ...meterVerbs,
  "rollout",
] as const;
const callOptions = [
  "with",
  "as",
  "expect",
  "error",
  "repeat",
  "within",
  "background",
  ...boundKeys,
] as const;
const options = [
  ...callOptions,
  ...faultOptions,
  ...placedKeys,
  ...wiredKeys,
  ...rolloutKeys,
  "of",
];

/** With the project's `files`, it warns of a name in `deployments` that is none of them. */
export function loadScenario(
  file: string,
  text: string,
  plan: Plan,
  deployment = defaultDeployment,
  files?: ProjectFiles,
): LoadedScenario {
  const reader = new Reader(file, text);
  const fields = reader.fields(
    reader.root,
    ["format", "title", "deployments", "on", "seed", "fixed", "steps"],
    ["steps"],
  );
  const title = reader.scalar(fields.title, "a line of text")?.text;
  const on = reader.choice(fields.on, "place", ["sim", "live"]);
  const seed = reader.quantity(fields.seed, seeds);
  const included = runsUnder(reader, fields.deployments, deployment, files);
  if (reader.failed) return { diagnostics: reader.diagnostics };
  if (!included) return { skipped: true, diagnostics: reader.diagnostics };

  const { claims, links } = readFixed(reader, reader.fields(fields.fixed, fixedKeys), plan);
  const subject = { plan, files };
  const steps = reader.items(fields.steps).flatMap((step) => readStep(reader, step, subject) ?? []);
  if (fields.steps && steps.length === 0 && !reader.failed) {
    const hint = "add one, such as '- call: INSTANCE.PROCEDURE'";
    reader.error(fields.steps.key, "no-steps", "a scenario with no steps tests nothing", hint);
  }
  const { diagnostics } = reader;
  return reader.failed
    ? { diagnostics }
    : {
        scenario: {
          file,
          ...(title && { title }),
          ...(on && { on }),
          ...(seed !== undefined && { seed }),
          ...(links.length > 0 && { links }),
          steps: [...claims, ...steps],
        },
        diagnostics,
      };
}

function runsUnder(
  reader: Reader,
  deployments: Entry | undefined,
  deployment: string,
  files?: ProjectFiles,
): boolean {
  if (!deployments) return true;
  const names = reader.items(deployments).flatMap((item) => reader.scalar(item) ?? []);
  if (names.length === 0 && !reader.failed) {
    const message = "'deployments' is empty, so this scenario would never run";
    reader.error(deployments.key, "no-deployments", message, "name one, or remove the key");
  }
  for (const name of names) {
    if (!files || deploymentsNamed(name.text).some((file) => files.has(file))) continue;
    const message = `the project has no deployment ${quote(name.text)}`;
    reader.warning(name, "unknown-deployment", message, suggest(name.text, manifestFiles(files)));
  }
  return names.some(({ text }) => deploymentsNamed(text).includes(deployment));
}

function readStep(
  reader: Reader,
  item: Entry,
  subject: Subject,
): ScenarioStep | ScenarioStep[] | undefined {
  const { plan } = subject;
  const { value } = item;
  if (value.kind !== "map") return reader.mismatch(item, "a step such as 'wait: 2s'");
  const [first, second] = verbs.filter((verb) => findEntry(value, verb));
  if (second) {
    const message = `a step does one thing, but this has both '${first}' and '${second}'`;
    const hint = "start each step with '- '";
    return reader.error(findEntry(value, second)?.key ?? value, "bad-step", message, hint);
  }
  const entry = first && findEntry(value, first);
  if (!entry) {
    const known = Object.keys(reader.fields(item, [...verbs, ...options]));
    if (known.length < value.entries.length) return undefined;
    return reader.error(value, "bad-step", `a step needs one of: ${verbs.join(", ")}`);
  }
  const step = { key: entry.key, value };
  if (first === "call") return readCall(reader, entry, step, plan);
  if (first === "press" || first === "set" || first === "check") {
    return readTwinStep(reader, first, step, subject);
  }
  if (first === "placed") return readPlaced(reader, step, plan);
  if (first === "wired") return readWired(reader, step, plan);
  const location = reader.locate({ start: entry.key.start, end: entry.value.end });
  if (first === "rollout") {
    const read = readRolloutStep(reader, step, subject);
    subject.plan = read?.plan ?? plan;
    return read && { ...read.step, location };
  }
  if (first === "traffic" || first === "energy" || first === "reset") {
    const reading = readMeterStep(reader, first, step, plan);
    return reading && { ...reading, location };
  }
  if (isFaultVerb(first)) {
    const fault = readFault(reader, first, step, plan);
    return fault && { ...fault, location };
  }

  reader.fields(step, [first]);
  const micros = reader.quantity(entry, duration);
  return micros === undefined ? undefined : { type: "wait", micros, location };
}

function readCall(reader: Reader, call: Entry, step: Entry, plan: Plan): ScenarioStep | undefined {
  const fields = reader.fields(step, ["call", ...callOptions]);
  const error = reader.choice(fields.error, "error", callErrors);
  const repeat = reader.quantity(fields.repeat, wholeNumber(1, 1_000_000)) ?? 1;
  const background = reader.boolean(fields.background);
  const bounds = readBounds(reader, fields, duration);
  if (fields.repeat && background) {
    const message = "a call in the background cannot have 'repeat'";
    reader.error(fields.repeat.key, "bad-step", message, "write a step for each call");
  }
  if (fields.expect && fields.error) {
    const message = "a call cannot have both 'expect' and 'error'";
    reader.error(fields.error.key, "bad-step", message, "keep one of them");
  }
  const callee = readCallee(reader, fields, plan);
  return (
    callee && {
      type: "call",
      ...callee,
      ...(error && { error }),
      repeat,
      ...(background && { background }),
      ...(bounds && { bounds }),
      location: reader.locate({ start: call.key.start, end: call.value.end }),
    }
  );
}
