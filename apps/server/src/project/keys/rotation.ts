import { rm } from "node:fs/promises";
import { join } from "node:path";
import { withSaveLock } from "../save-lock.ts";
import { outputFolderName, stateFolder } from "../state.ts";
import { makeKeysFolder, replaceKey } from "./key.ts";
import { revokedFileName } from "./revoked.ts";

/** Ends every token and outdates every image. */
export async function rotateKey(root: string): Promise<void> {
  const images = await stateFolder(root, outputFolderName(false));
  const folder = await makeKeysFolder(root);
  await withSaveLock(folder, async () => {
    // First, so that a crash cannot leave the old key without its list.
    await replaceKey(folder);
    await rm(join(folder, revokedFileName), { force: true });
  });
  await rm(images, { recursive: true, force: true });
}
