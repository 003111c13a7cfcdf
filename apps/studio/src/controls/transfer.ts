// Files between the page and the user's computer.

import { maxZipBytes } from "@ambience/studio-api";
import { formatBytes } from "../wording.ts";

/** Resolves to nothing if the user cancels. */
export function pickFiles(
  options: { accept: string; multiple: boolean } | { webkitdirectory: true },
): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  return new Promise((resolve) => {
    input.onchange = () => resolve([...(input.files ?? [])]);
    input.oncancel = () => resolve([]);
    input.click();
  });
}

export async function pickZip(): Promise<File | undefined> {
  return (await pickFiles({ accept: ".zip", multiple: false }))[0];
}

export function refuseLargeZip({ size }: File): void {
  if (size > maxZipBytes) throw new Error(`A zip may be at most ${formatBytes(maxZipBytes)}.`);
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
