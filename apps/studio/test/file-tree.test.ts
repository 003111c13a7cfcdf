import { describe, expect, test } from "vitest";
import { planMove } from "../src/files/moves.ts";
import { rowsOf } from "../src/files/tree.ts";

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
