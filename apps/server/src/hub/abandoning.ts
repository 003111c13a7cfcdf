// What a new project key means for a cluster in the field.

import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { settingsFileName } from "./agents/address.ts";
import { hubFolder } from "./records/kept-file.ts";
import { Records } from "./records/records.ts";

/** Records that cannot be read may be of a cluster too. */
export function isDeployed(root: string): Promise<boolean> {
  return Records.open(root).then(
    ({ roster, ledger }) => roster.value.agents.length + ledger.value.releases.length > 0,
    () => true,
  );
}

/** Removes the agents, the releases and the certificate. Only where to listen is kept. */
export async function abandonField(root: string): Promise<void> {
  const folder = await hubFolder(root);
  for (const name of await readdir(folder).catch(() => [])) {
    if (name !== settingsFileName) await rm(join(folder, name), { recursive: true, force: true });
  }
}
