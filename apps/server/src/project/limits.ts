import { sum } from "@ambience/basics";
import { Refusal } from "../refusal.ts";

export const maxFileBytes = 1 << 20;
export const maxProjectBytes = 32 << 20;
export const maxFiles = 4000;
export const maxAssets = 1000;
export const maxProjectAssetBytes = 64 << 20;
/** Bounds the search of a folder that is full of things other than project files. */
export const maxEntries = 50_000;

export function mebibytes(bytes: number): string {
  return `${bytes / (1 << 20)} MiB`;
}

export function refuseOverLimits(files: number, bytes: number): void {
  if (files > maxFiles) throw new Refusal(413, `A project may have at most ${maxFiles} files.`);
  if (bytes > maxProjectBytes) {
    throw new Refusal(413, `A project's files may total at most ${mebibytes(maxProjectBytes)}.`);
  }
}

export function refuseOverAssetLimits(assets: { size: number }[]): void {
  const bytes = sum(assets.map(({ size }) => size));
  if (assets.length <= maxAssets && bytes <= maxProjectAssetBytes) return;
  const limits = `${maxAssets} pictures and data files, of ${mebibytes(maxProjectAssetBytes)} in all`;
  throw new Refusal(413, `A project may have at most ${limits}.`);
}

export function refuseLargeFile(path: string, size: number, limit: number): void {
  if (size > limit)
    throw new Refusal(413, `${path} is over the limit of ${mebibytes(limit)} a file.`);
}
