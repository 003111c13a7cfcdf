import type { CrashEvent } from "@ambience/wasm-node";
import { expect, test } from "vitest";
import { escapeControlsInJson, formatCrash } from "../src/output.ts";

test("a result's control characters are escaped, and it is still the same JSON", () => {
  const value = { text: "a\x1b\x7f\x9b\\\x85é" };
  const printed = escapeControlsInJson(JSON.stringify(value));
  expect(printed).not.toMatch(/\p{Cc}/u);
  expect(JSON.parse(printed)).toEqual(value);
});

test("a crash is one line, whatever `#line` calls its file", () => {
  const crash = { group: "probe", reason: "it trapped", source: { file: "a\nready", line: 3 } };
  expect(formatCrash(crash as CrashEvent)).toBe("group probe crashed: it trapped at a\\x0aready:3");
});
