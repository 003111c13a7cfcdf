import { readFileSync } from "node:fs";
import { join } from "node:path";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { loadProject, type Plan, type ProjectFiles } from "@ambience/manifest-model";
import { greenhouse } from "./greenhouse.ts";

const sources = [
  "interfaces/greenhouse.lidl",
  ...["probe", "thermostat"].flatMap((name) => [
    `services/${name}/service.yaml`,
    `services/${name}/${name}.cpp`,
  ]),
];

/** The greenhouse's services on other nodes: `thermostat` on `near`, and `probe` on `far`. */
export function planBetween(topology: string): { plan: Plan; files: ProjectFiles } {
  const files = new Map(sources.map((at) => [at, readFileSync(join(greenhouse, at), "utf8")]));
  const manifest = `format: 1${topology}
instances:
  probe: { service: probe, in: far }
  thermostat: { service: thermostat, in: near, deps: { sensor: probe } }
`;
  const { plan, diagnostics } = loadProject(files.set("deployment.yaml", manifest));
  if (!plan) throw new Error(diagnostics.map(formatDiagnostic).join("\n"));
  return { plan, files };
}
