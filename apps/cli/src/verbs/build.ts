import { relative } from "node:path";
import { type BuildOptions, buildImages } from "../building.ts";
import { printJson, printTable } from "../output.ts";
import { planProject } from "../project.ts";

export async function build(
  dir: string | undefined,
  options: BuildOptions & { sim?: boolean; json?: boolean },
): Promise<void> {
  const built = await buildImages(await planProject(dir, options), options);
  const images = built.map(({ bytes, identity, ...shown }) => shown);
  if (options.json) return printJson({ images });
  printTable([
    ["NODE", "PLATFORM", "FLASH", "RAM", "IMAGE", ""],
    ...images.map(({ node, platform, flash, ram, file, rebuilt }) => [
      node,
      platform,
      kibibytes(flash),
      kibibytes(ram),
      relative(".", file),
      rebuilt ? "rebuilt" : "unchanged",
    ]),
  ]);
}

function kibibytes(bytes: number): string {
  return `${(bytes / 1024).toFixed(1)} KiB`;
}
