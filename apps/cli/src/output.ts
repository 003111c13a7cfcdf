import type { CrashEvent, NodeEvent } from "@ambience/wasm-node";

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
  const lines = JSON.stringify(value, undefined, 2).split("\n");
  console.log(lines.map(escapeControlsInJson).join("\n"));
}

/** Standard output is kept for results. */
export function printProgress(message: string): void {
  console.error(message);
}

export function formatCrash({ group, reason, source }: CrashEvent): string {
  const place = source ? ` at ${source.file}:${source.line}` : "";
  return escapeControls(`group ${group} crashed: ${reason}${place}`);
}

/** A log line or a crash, for people. Other events have no line. */
export function formatEvent(event: NodeEvent): string | undefined {
  const origin = `[${(event.micros / 1e6).toFixed(3)}s ${event.node}]`;
  if (event.type === "log") return `${origin} ${event.instance}: ${escapeControls(event.text)}`;
  if (event.type === "crashed") return `${origin} ${formatCrash(event)}`;
  return undefined;
}

const controls = /(?!\t)\p{Cc}/gu;
const hexOf = (control: string) => control.charCodeAt(0).toString(16).padStart(2, "0");

/** A service's text must not steer the terminal, or pass for a line of ours such as `ready`. */
export function escapeControls(text: string): string {
  return text.replace(controls, (control) => `\\x${hexOf(control)}`);
}

/** The same for one line of JSON, which keeps its meaning. JSON itself lets U+007F to U+009F through. */
export function escapeControlsInJson(json: string): string {
  return json.replace(controls, (control) => `\\u00${hexOf(control)}`);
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
