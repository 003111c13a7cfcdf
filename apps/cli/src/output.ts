import type { NodeEvent } from "@ambience/wasm-node";
import { formatCrash } from "./observing.ts";

/** Prints rows with their columns aligned. */
export function printTable(rows: string[][], print = console.log): void {
  const widthOf = (column: number) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  for (const row of rows) {
    const cells = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    print(cells.join("  ").trimEnd());
  }
}

export function printJson(value: object): void {
  console.log(JSON.stringify(value, undefined, 2));
}

/** Standard output is kept for results. */
export function printProgress(message: string): void {
  console.error(message);
}

/** A log line or a crash, for people. Other events have no line. */
export function formatEvent(event: NodeEvent): string | undefined {
  const origin = `[${(event.micros / 1e6).toFixed(3)}s ${event.node}]`;
  if (event.type === "log") return `${origin} ${event.instance}: ${escapeControls(event.text)}`;
  if (event.type === "crashed") return `${origin} ${formatCrash(event)}`;
  return undefined;
}

/** A service's text must not steer the terminal, or pass for a line of ours such as `ready`. */
export function escapeControls(text: string): string {
  const spell = (control: string) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return text.replace(/(?!\t)\p{Cc}/gu, spell);
}

/** One line that the next replaces. A log or a pipe is spared it. */
export function showStatus(text: string): void {
  const { stderr } = process;
  if (stderr.isTTY) stderr.write(`\r\x1b[K${text.slice(0, stderr.columns - 1)}`);
}

export function printEvent(event: NodeEvent): void {
  const line = formatEvent(event);
  if (line !== undefined) console.log(line);
}
