// Writes findings into performance.md, between `<!-- SUITE -->` and `<!-- /SUITE -->`.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { asSvg } from "./plot.ts";
import type { Findings } from "./suite.ts";
import { asMarkdown } from "./tables.ts";

export async function record(findings: ReadonlyMap<string, Findings>, docs: string) {
  const file = join(docs, "performance.md");
  let page = await readFile(file, "utf8");
  for (const [suite, { figures, plots = [] }] of findings) {
    const [opening, closing] = [`<!-- ${suite} -->`, `<!-- /${suite} -->`];
    const [start, end] = [page.indexOf(opening), page.indexOf(closing)];
    if (start < 0 || end < start) throw new Error(`${file} lacks ${opening} and ${closing}.`);
    for (const plot of plots)
      await writeFile(join(docs, "images", `${plot.name}.svg`), asSvg(plot));
    const pictures = plots.map(({ title, name }) => `![${title}](images/${name}.svg)`).join("\n");
    const table = figures.length > 0 && asMarkdown(figures);
    const parts = [page.slice(0, start) + opening, table, pictures, page.slice(end)];
    page = parts.filter(Boolean).join("\n\n");
  }
  await writeFile(file, page);
}
