import { relative } from "node:path";
import {
  type BuiltImage,
  type PartSize,
  type UpdateSizes,
  writeIso,
} from "@ambience/image-builder";
import { isoAdvice } from "@ambience/toolchain";
import { planProject } from "../arguments/project.ts";
import { type BuildOptions, buildImages } from "../building.ts";
import { printJson, printTable } from "../output.ts";

export async function build(
  dir: string | undefined,
  options: BuildOptions & { sim?: boolean; json?: boolean },
): Promise<void> {
  const built = await buildImages(await planProject(dir, options), options);
  const isos = options.sim ? undefined : await writeIsos(built);
  const images = built.map(({ bytes, identity, ...shown }) => ({
    ...shown,
    iso: isos?.get(shown.node),
  }));
  if (options.json) return printJson({ images });
  printTable([
    ["NODE", "PLATFORM", "FLASH", "RAM", "WITH HEAP", "IMAGE", ""],
    ...images.flatMap(
      ({ node, platform, flash, ram, kernel, groups, file, rebuilt, iso, updates }) => [
        [
          ...[node, platform, inUnits(flash), inUnits(ram), ""],
          ...[relative(".", file), rebuilt ? "rebuilt" : "unchanged"],
        ],
        ...(iso ? [["  bootable disc", "", "", "", "", relative(".", iso)]] : []),
        partRow("kernel", kernel),
        ...groups.map((group) => partRow(`group ${group.name}`, group)),
        ...(updates ? updateRows(updates, flash) : []),
      ],
    ),
  ]);
}

/** By node. The ELF is what counts, so a build does not fail for want of an ISO. */
async function writeIsos(built: BuiltImage[]): Promise<Map<string, string>> {
  const isos = new Map<string, string>();
  const notes = new Set<string>();
  for (const image of built.filter(({ platform }) => platform === "x86-64-vm")) {
    try {
      const iso = await writeIso(image);
      if (iso) isos.set(image.node, iso);
      else notes.add(`note: no ISO was made. ${isoAdvice}`);
    } catch (error) {
      notes.add(`warning: no ISO was made for ${image.node}. ${(error as Error).message.trim()}`);
    }
  }
  for (const note of notes) console.error(note);
  return isos;
}

function partRow(title: string, { flash, ram, memory }: PartSize): string[] {
  return [`  ${title}`, "", ...[flash, ram, memory].map(inUnits)];
}

function updateRows({ loader, record, updater, slot, secondSlot }: UpdateSizes, flash: number) {
  const row = (title: string, bytes: number, note: string) => [
    ...[`  updates: ${title}`, "", inUnits(bytes), "", ""],
    note,
  ];
  return [
    row("updater", updater, "part of the kernel"),
    row("boot loader", loader, `and ${inUnits(record)} for its record and padding`),
    row("second slot", secondSlot, `leaves ${inUnits(slot - flash)} free of ${inUnits(slot)}`),
  ];
}

function inUnits(bytes: number): string {
  const kibibytes = bytes / 1024;
  return kibibytes < 10_240
    ? `${kibibytes.toFixed(1)} KiB`
    : `${(kibibytes / 1024).toFixed(1)} MiB`;
}
