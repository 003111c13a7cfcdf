// The environment variables that imports send.

import type { Diagnostic } from "@ambience/lidl-lang";
import { blanksIn, type Plan, type PlannedImport } from "@ambience/manifest-model";
import { problem } from "../problems.ts";

/** A value that was read from a file often ends in a line break. */
export const secretOf = (name: string) => process.env[name]?.trim() ?? "";

export function checkSecrets(plan: Plan): Diagnostic[] {
  return plan.instances.flatMap(({ name, imported, location }) =>
    (imported ? secretsOf(imported) : []).flatMap((variable): Diagnostic[] => {
      const value = secretOf(variable);
      if (/^[ -~]+$/.test(value)) return [];
      const message = `'${name}' sends ${variable}, which is ${value ? "not one line of ASCII" : "not set"}`;
      const hint = "set it in the environment of the command that runs the cluster";
      return [problem({ location }, "missing-secret", message, hint)];
    }),
  );
}

function secretsOf({ headers, procedures }: PlannedImport): string[] {
  const templates = [...headers.map(({ value }) => value), ...procedures.map(({ path }) => path)];
  const secrets = templates.flatMap(blanksIn).filter(({ kind }) => kind === "secret");
  return [...new Set(secrets.map(({ name }) => name))];
}
