import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { edited } from "../harness/project.ts";
import { record } from "../harness/record.ts";
import { inTurns, median } from "../harness/rounds.ts";
import { asJson, asMarkdown } from "../harness/tables.ts";

const figures = [
  { key: "quick", label: "Quick", values: [9, 12, 30], target: { atLeast: 10 } },
  { key: "small", label: "Small", unit: "B", values: [20_001], target: { atMost: 20_000 } },
  { label: "Detail", unit: "µs", values: [0.12345, 0.2, 0.1] },
];

test("the median of an even count favours neither side", () => {
  expect([median([30, 9, 12]), median([4, 1, 10, 2])]).toEqual([12, 3]);
});

test("sides take turns within each round", async () => {
  let turn = 0;
  expect(await inTurns(2, { a: () => turn++, b: () => turn++ })).toEqual({ a: [0, 2], b: [1, 3] });
});

test("JSON maps each key to its median, and has nothing else", () => {
  expect(JSON.parse(asJson(figures))).toEqual({ quick: 12, small: 20_001 });
});

test("a table judges a target by the median, and does not round a miss away", () => {
  expect(asMarkdown(figures).split("\n").slice(2)).toEqual([
    "| `quick` | Quick | 12 | 9 to 30 | at least 10: met |",
    "| `small` | Small | 20,001 B |  | at most 20,000: MISSED |",
    "|  | Detail | 0.123 µs | 0.1 to 0.2 |  |",
  ]);
});

test("an edit that finds nothing to change is refused", () => {
  expect(() => edited(new Map([["a", "one"]]), "a", "two", "")).toThrow("a no longer has two");
});

test("recording replaces a suite's table and plots, and keeps the rest of the page", async () => {
  const docs = await mkdtemp(join(tmpdir(), "ambience-record-"));
  onTestFinished(() => rm(docs, { recursive: true }));
  await mkdir(join(docs, "images"));
  const page = join(docs, "performance.md");
  await writeFile(page, "Before\n\n<!-- one -->\nOld\n<!-- /one -->\n\nAfter\n");
  const points = [
    { x: 1, values: [-0.1, 0.5, 1] },
    { x: 100, values: [100] },
  ];
  const axis = { label: "A < B", logarithmic: true };
  const plot = { name: "p", title: "P", x: axis, y: axis, lines: [{ label: "L", points }] };

  await record(new Map([["one", { figures, plots: [plot] }]]), docs);
  const recorded = ["<!-- one -->", asMarkdown(figures), "![P](images/p.svg)", "<!-- /one -->"];
  expect(await readFile(page, "utf8")).toBe(["Before", ...recorded, "After\n"].join("\n\n"));
  const svg = await readFile(join(docs, "images", "p.svg"), "utf8");
  expect(svg).toContain("A &lt; B");
  expect(svg).not.toMatch(/NaN|Infinity/);
  await expect(record(new Map([["two", { figures }]]), docs)).rejects.toThrow("lacks <!-- two -->");
});
