import { inspectSetup } from "@ambience/toolchain";
import { exitStatus } from "../exit.ts";
import { printJson, printTable } from "../output.ts";

export async function doctor(options: { json?: boolean }): Promise<void> {
  const checks = await inspectSetup();
  const rows = checks.map(({ name, ok, required, detail }) => {
    const lacking = required ? "missing" : "optional";
    return [ok ? "ok" : lacking, name, detail];
  });
  if (options.json) printJson({ checks });
  else printTable(rows);
  if (checks.some(({ ok, required }) => required && !ok)) process.exitCode = exitStatus.usage;
}
