import { formatDiagnostic } from "@ambience/lidl-lang";
import { build, readProject } from "../../../kernel/test/support/projects.ts";

export const PROBE = "services/probe/probe.cpp";
export const THERMOSTAT = "services/thermostat/thermostat.cpp";

type Change = string | [from: string, to: string];

/** The example, with some files replaced or edited. */
export function greenhouse(changes: Record<string, Change> = {}) {
  const files = readProject(new URL("../../../examples/greenhouse", import.meta.url));
  for (const [path, change] of Object.entries(changes)) {
    const text = typeof change === "string" ? change : files.get(path).replace(...change);
    if (text === files.get(path)) throw new Error(`The change does nothing to ${path}.`);
    files.set(path, text);
  }
  return files;
}

export async function problemsOf(changes: Record<string, Change>, sim = true) {
  return (await build(greenhouse(changes), { sim })).diagnostics.map(formatDiagnostic);
}
