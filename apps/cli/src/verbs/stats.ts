import type { ProjectOptions } from "../arguments/project.ts";
import { askForStats, requireRunning } from "../control/client.ts";
import { metricsRows, traceRows } from "../observing.ts";
import { printJson, printTable } from "../output.ts";

export async function stats(
  dir: string | undefined,
  options: ProjectOptions & { json?: boolean; traces: number },
): Promise<void> {
  const { nodes, traces } = await askForStats(await requireRunning(dir, options), options.traces);
  if (options.json) return printJson({ nodes, traces });
  printTable(metricsRows(nodes));
  for (const trace of traces) {
    console.log();
    printTable(traceRows(trace));
  }
}
