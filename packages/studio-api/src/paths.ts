// Which paths the studio reads and writes.

import { intendedPath, isProjectFile } from "@ambience/manifest-model";

export const projectFolders = ["interfaces", "services", "tests", "pictures", "docs", "data"];
/** How many parts a path may have. */
const maxDepth = 12;

/** A fixed list, so that a key or a build's output that lies in the folder is never exported. */
export const assetTypes: ReadonlyMap<string, string> = new Map([
  ["png", "image/png"],
  ["jpg", "image/jpeg"],
  ["jpeg", "image/jpeg"],
  ["gif", "image/gif"],
  ["webp", "image/webp"],
  ["bmp", "image/bmp"],
  ["svg", "image/svg+xml"],
  ["pdf", "application/pdf"],
  ["wav", "audio/wav"],
  ["csv", "text/csv"],
  ["txt", "text/plain"],
  ["bin", "application/octet-stream"],
]);
export const maxAssetBytes = 8 << 20;

/** Not hidden (which covers `.` and `..`), and with nothing that some file system reads specially. */
function isPlainName(name: string): boolean {
  return (
    /^[^.\\:\p{Cc}][^\\:\p{Cc}]*$/u.test(name) &&
    name !== "node_modules" &&
    (name.length < 64 || new TextEncoder().encode(name).length <= 255)
  );
}

export function isPlainPath(path: string): boolean {
  const parts = path.split("/");
  return parts.length <= maxDepth && parts.every(isPlainName);
}

/** Whether project files may lie under this folder. */
export function isFolderPath(path: string): boolean {
  return isPlainPath(path) && projectFolders.includes(path.split("/")[0] ?? "");
}

/** Only what a scan would find: a file saved anywhere else would be gone at the next reload. */
function isInReach(path: string): boolean {
  return path.includes("/") ? isFolderPath(path) : isPlainName(path);
}

/** Of a file that is edited as text. */
export function isFilePath(path: string): boolean {
  return isProjectFile(path) && isInReach(path);
}

export function assetTypeOf(path: string): string | undefined {
  return assetTypes.get(/\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "");
}

/** Of a file that is kept byte for byte, such as a picture. */
export function isAssetPath(path: string): boolean {
  // `service.yaml.txt` is a misnamed project file, which the studio could not rename once it was in.
  return (
    assetTypeOf(path) !== undefined && isInReach(path) && !isProjectFile(intendedPath(path) ?? path)
  );
}
