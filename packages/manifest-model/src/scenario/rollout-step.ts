// The step of a scenario that takes the running cluster to another deployment.

import type { Plan } from "../plan/types.ts";
import { deploymentsNamed, manifestFiles } from "../project/files.ts";
import { loadProject } from "../project/project.ts";
import type { ProjectFiles } from "../project/types.ts";
import { durationBetween, wholeNumber } from "../quantities.ts";
import type { Reader } from "../yaml/reader.ts";
import { quote, suggest } from "../yaml/report.ts";
import type { Entry } from "../yaml/tree.ts";
import { readCallee } from "./call-step.ts";
import { boundKeys, readBounds } from "./meter-steps.ts";
import type { RolloutStep, SteadyCall, Subject } from "./types.ts";

export const rolloutKeys = ["during", "calls", "failed", "ends"] as const;
export const rolloutEnds = ["finished", "rolled-back"] as const;

const periods = durationBetween("1ms", "1h", "20ms");
const USUAL_PERIOD_MICROS = 20_000;
const counts = wholeNumber(0, 1_000_000);

/** `plan` is what runs before it, and the one that it gives is what runs after. */
export function readRolloutStep(
  reader: Reader,
  step: Entry,
  { plan, files }: Subject,
): { step: RolloutStep; plan: Plan } | undefined {
  const fields = reader.fields(step, ["rollout", ...rolloutKeys]);
  const ends = reader.choice(fields.ends, "end of a rollout", rolloutEnds) ?? "finished";
  const [calls, failed] = [fields.calls, fields.failed].map((entry) => {
    if (entry && !fields.during) {
      const hint = "add 'during: { call: INSTANCE.PROCEDURE }'";
      reader.error(entry.key, "bad-step", "there are no calls to count", hint);
    }
    return readCount(reader, entry);
  });
  const during = fields.during && readSteadyCall(reader, fields.during, plan);
  const next = readDeployment(reader, fields.rollout, files);
  if (!next) return undefined;
  const { deployment } = next;
  for (const name of during ? [during.instance, during.as ?? during.instance] : []) {
    if (next.plan.instances.some((instance) => instance.name === name)) continue;
    const message = `${quote(name)} is not in ${deployment}, so the calls could not go on`;
    return reader.error(fields.during?.key ?? step.key, "bad-step", message);
  }
  return {
    step: {
      type: "rollout",
      deployment,
      ends,
      ...(during && { during }),
      calls: calls ?? {},
      failed: failed ?? { under: 1 },
    },
    plan: ends === "finished" ? next.plan : plan,
  };
}

function readCount(reader: Reader, entry: Entry | undefined) {
  const bounds = readBounds(reader, reader.fields(entry, boundKeys), counts);
  if (!entry || bounds || reader.failed) return bounds;
  const message = `${quote(entry.key.text)} needs 'under' or 'over'`;
  return reader.error(entry.key, "bad-step", message, "add one, such as '{ under: 5 }'");
}

function readSteadyCall(reader: Reader, during: Entry, plan: Plan): SteadyCall | undefined {
  const fields = reader.fields(
    during,
    ["call", "with", "as", "expect", "within", "every"],
    ["call"],
  );
  const everyMicros = reader.quantity(fields.every, periods) ?? USUAL_PERIOD_MICROS;
  const call = readCallee(reader, fields, plan);
  return call && { ...call, everyMicros };
}

function readDeployment(reader: Reader, entry: Entry | undefined, files: ProjectFiles | undefined) {
  const name = reader.scalar(entry, "a deployment");
  if (!name) return undefined;
  if (!files) return reader.error(name, "bad-step", "only a scenario in tests/ can roll out");
  const deployment = deploymentsNamed(name.text).find((file) =>
    manifestFiles(files).includes(file),
  );
  if (!deployment) {
    const message = `the project has no deployment ${quote(name.text)}`;
    return reader.error(
      name,
      "unknown-deployment",
      message,
      suggest(name.text, manifestFiles(files)),
    );
  }
  const { plan } = loadProject(files, { deployment });
  if (plan) return { deployment, plan };
  const hint = `'ambience check --deployment ${deployment}' shows them`;
  return reader.error(name, "bad-step", `${deployment} has errors`, hint);
}
