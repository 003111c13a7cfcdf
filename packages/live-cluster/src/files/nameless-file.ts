import { mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** An empty file that ends with its last descriptor, so that even a SIGKILL leaves nothing. */
export function openNamelessFile(): number {
  const folder = mkdtempSync(join(tmpdir(), "ambience-storage-"));
  try {
    return openSync(join(folder, "file"), "w+");
  } finally {
    rmSync(folder, { recursive: true });
  }
}
