// How figures are written: medians with their range, or as JSON the medians alone.

import { median } from "./rounds.ts";
import type { Figure, Plot } from "./suite.ts";

/** Three digits, or all that come before the point. */
function formatNumber(value: number): string {
  const shown = Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3));
  return shown.toLocaleString("en-US", { maximumFractionDigits: 9 });
}

const medianOf = ({ values, unit }: Figure) =>
  `${formatNumber(median(values))} ${unit ?? ""}`.trim();

function rangeOf({ values }: Figure): string {
  const [least, most] = [Math.min(...values), Math.max(...values)].map(formatNumber);
  return least === most ? "" : `${least} to ${most}`;
}

function targetOf({ target, values }: Figure): string {
  if (!target) return "";
  const [wording, isMet] =
    "atLeast" in target
      ? [`at least ${formatNumber(target.atLeast)}`, median(values) >= target.atLeast]
      : [`at most ${formatNumber(target.atMost)}`, median(values) <= target.atMost];
  return `${wording}: ${isMet ? "met" : "MISSED"}`;
}

export function asJson(figures: Figure[]): string {
  const medians = figures.flatMap(({ key, values }) => (key ? [[key, median(values)]] : []));
  return JSON.stringify(Object.fromEntries(medians));
}

const columns = {
  Key: ({ key }: Figure) => (key ? `\`${key}\`` : ""),
  What: ({ label }: Figure) => label,
  Median: medianOf,
  Range: rangeOf,
  Target: targetOf,
};

/** A header, then a row for each figure. A column with nothing in it is left out. */
function cellsOf(figures: Figure[]): string[][] {
  const used = Object.entries(columns).filter(([, cell]) => figures.some(cell));
  return [
    used.map(([title]) => title),
    ...figures.map((each) => used.map(([, cell]) => cell(each))),
  ];
}

export function asText(figures: Figure[]): string {
  const rows = cellsOf(figures).map((row) => row.map((cell) => cell.replaceAll("`", "")));
  const widthOf = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const lineOf = (row: string[]) => row.map((cell, column) => cell.padEnd(widthOf(column)));
  return rows.map((row) => lineOf(row).join("  ").trimEnd()).join("\n");
}

export function asMarkdown(figures: Figure[]): string {
  const [header = [], ...rows] = cellsOf(figures);
  const lineOf = (row: string[]) => `| ${row.join(" | ")} |`;
  return [lineOf(header), `|${"---|".repeat(header.length)}`, ...rows.map(lineOf)].join("\n");
}

/** For a terminal, which cannot show the picture. */
export const plotAsFigures = ({ x, lines }: Plot): Figure[] =>
  lines.flatMap(({ label, points }) =>
    points.map((point) => ({
      label: `${label}; ${x.label}: ${formatNumber(point.x)}`,
      values: point.values,
    })),
  );
