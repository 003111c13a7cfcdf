// The networks, nodes and instances that lesson.yaml fixes. Each check gets them as its `fixed`.

import { fixedKeys } from "@ambience/manifest-model";
import { draftOf, type Fields, type Reader, spellEntry } from "@ambience/manifest-model/yaml";

export type Site = Fields<(typeof fixedKeys)[number]>;

/** Lines to end a scenario with, so that its own keep their numbers. */
export function siteText(reader: Reader, site: Site): string {
  const lines = fixedKeys.flatMap((section) => {
    if (!site[section]) return [];
    const entries = reader.entries(site[section]);
    return [
      `  ${section}:`,
      ...entries.map(({ key, value }) => `    ${spellEntry(key.text, draftOf(value))}`),
    ];
  });
  if (lines.length === 0) return "";
  return [
    "",
    "# The lesson fixes these, whatever deployment.yaml says.",
    "fixed:",
    ...lines,
    "",
  ].join("\n");
}
