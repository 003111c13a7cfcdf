import { describe, expect, test } from "vitest";
import { planMove } from "../src/files/moves.ts";
import { rowsOf } from "../src/files/tree.ts";
import { diffOf } from "../src/history/diff.ts";
import { boxSize, sketchOf, sketchSize } from "../src/home/sketch.ts";
import { isPressOf } from "../src/shell/commands/key-names.ts";
import { findText, matching } from "../src/shell/commands/search.ts";

describe("moving files", () => {
  const holdings = {
    files: new Map([
      ["deployment.yaml", "first"],
      ["deployment-edge.yaml", "second"],
      ["layout-edge.json", "{}"],
      ["tests/a.yaml", "deployments: [edge, default, 'deployment-edge.yaml'] # edge\n"],
      ["docs/a/page.md", "page"],
      ["docs/ab.md", "neighbour"],
    ]),
    assets: ["docs/a/plan.png"],
    unreadable: ["interfaces/wide.lidl"],
  };

  test("a folder takes what is in it, and nothing beside it", () => {
    const { texts, assets } = planMove(holdings, "docs/a", "data/b");
    expect(Object.fromEntries(texts)).toEqual({ "docs/a/page.md": null, "data/b/page.md": "page" });
    expect(assets).toEqual([["docs/a/plan.png", "data/b/plan.png"]]);
  });

  test("a deployment takes its positions, and the scenarios that name it follow", () => {
    const { texts } = planMove(holdings, "deployment-edge.yaml", "deployment-far.yaml");
    expect(Object.fromEntries(texts)).toEqual({
      "deployment-edge.yaml": null,
      "layout-edge.json": null,
      "deployment-far.yaml": "second",
      "layout-far.json": "{}",
      "tests/a.yaml": "deployments: [far, default, deployment-far.yaml] # edge\n",
    });
  });

  test("a header's includes follow it, both those in it and those of it", () => {
    const files = new Map([
      ["services/a/a.cpp", '#include "maths.hpp"'],
      ["services/a/maths.hpp", '#include "../b/units.hpp"'],
      ["services/b/units.hpp", ""],
    ]);
    const { texts } = planMove(
      { ...holdings, files },
      "services/a/maths.hpp",
      "services/a/parts/sums.hpp",
    );
    expect(Object.fromEntries(texts)).toEqual({
      "services/a/a.cpp": '#include "parts/sums.hpp"',
      "services/a/maths.hpp": null,
      "services/a/parts/sums.hpp": '#include "../../b/units.hpp"',
    });
  });

  test.each([
    ["deployment.yaml", null, "cannot be renamed or deleted"],
    ["deployment-edge.yaml", "notes.md", "deployment-NAME.yaml"],
    ["docs/ab.md", "docs/A/Page.md", "already"],
    ["docs/ab.md", "docs/a/page.md/under.md", "already"],
    ["docs/ab.md", "../ab.md", "no part of the project"],
    ["docs/a/plan.png", "docs/plan.md", "Keep its extension"],
    ["interfaces", null, "cannot be read"],
  ])("%s to %s is refused", (from, to, words) => {
    expect(() => planMove(holdings, from, to)).toThrow(words);
  });
});

test("the tree has folders first, numbers in order, and nothing under a closed folder", () => {
  const files = ["a.md", "tests/t10.yaml", "tests/t9.yaml", "services/fan/fan.cpp"];
  const rows = rowsOf(files, ["docs/new"], new Set(["services"]));
  expect(rows.map(({ level, path }) => `${level} ${path}`)).toEqual([
    "1 docs",
    "2 docs/new",
    "1 services",
    "1 tests",
    "2 tests/t9.yaml",
    "2 tests/t10.yaml",
    "1 a.md",
  ]);
});

test("a diff shows each change between its neighbours", () => {
  const before = [..."abcdefghijkl"].join("\n");
  const lines = diffOf(before, before.replace("e", "E").replace("g\n", ""));
  expect(lines.map(({ kind, text }) => (kind === "same" ? text : `${kind} ${text}`))).toEqual([
    "gap 2 unchanged lines",
    "c",
    "d",
    "removed e",
    "added E",
    "f",
    "removed g",
    "h",
    "i",
    "gap 3 unchanged lines",
  ]);
});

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

test.each([1, 3, 4, 7, 100])(
  "a card's picture of %i nodes fits, and no boxes overlap",
  (length) => {
    const all = Array.from({ length }, (_, index) => ({
      name: `n${index}`,
      platform: "",
      networks: ["air"],
      instances: [],
    }));
    const { nodes } = sketchOf({ nodes: all, networks: ["air"] });
    expect(nodes).toHaveLength(Math.min(length, 7));
    for (const node of nodes) {
      expect(Math.min(node.x, sketchSize.width - node.x)).toBeGreaterThan(boxSize.width / 2);
      const touching = nodes.filter(
        ({ x, y }) => y === node.y && Math.abs(x - node.x) < boxSize.width,
      );
      expect(touching).toEqual([node]);
    }
  },
);
