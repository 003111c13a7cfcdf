import { expect, test } from "vitest";
import { isPressOf } from "../src/shell/commands/key-names.ts";
import { findText, matching } from "../src/shell/commands/search.ts";

test("a search ranks whole names, then starts, then words, and takes its query as plain text", () => {
  const titles = ["github", "Crash hub", "hub-2", "tab", "Hub"].map((title) => ({ title }));
  expect(matching(titles, "hub").map(({ title }) => title)).toEqual([
    "Hub",
    "hub-2",
    "Crash hub",
    "github",
  ]);
  expect(matching(titles, "hub cra")).toEqual([{ title: "Crash hub" }]);
  const files = new Map([["a.cpp", "axb(\n  A.B(1)\na.b(2)"]]);
  expect(findText(files, "a.b(", 1)).toEqual([
    { path: "a.cpp", line: 2, column: 3, excerpt: "A.B(1)" },
  ]);
});

test("a binding names one press, on any keyboard", () => {
  const none = { code: "", ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };
  expect(isPressOf("Mod+Z", { ...none, key: "z", metaKey: true })).toBe(true);
  expect(isPressOf("Mod+Z", { ...none, key: "Z", ctrlKey: true, shiftKey: true })).toBe(false);
  expect(isPressOf("Alt+W", { ...none, key: "∑", code: "KeyW", altKey: true })).toBe(true);
  expect(isPressOf("+", { ...none, key: "+", shiftKey: true })).toBe(true);
  expect(isPressOf("Shift+1", { ...none, key: "!", code: "Digit1", shiftKey: true })).toBe(true);
  // Russian, German on a Mac, and French.
  expect(isPressOf("Mod+Z", { ...none, key: "я", code: "KeyZ", ctrlKey: true })).toBe(true);
  expect(isPressOf("[", { ...none, key: "[", code: "Digit5", altKey: true })).toBe(true);
  expect(isPressOf("Mod+Z", { ...none, key: "w", code: "KeyZ", ctrlKey: true })).toBe(false);
});
