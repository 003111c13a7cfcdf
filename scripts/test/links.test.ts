import { expect, test } from "vitest";
import { linkProblems } from "../lint/links.ts";

const page = "# A `page`\n## The node's C++\n## Limits\n## Limits\n```sh\n# A comment\n```\n";

function problemsOf(file: string, line: string): string[] {
  const files = new Map([
    ["docs/guide/page.md", page],
    ["kernel/node", ""],
    [file, `# Top\n${line}`],
  ]);
  return linkProblems(file, {
    has: (path) => files.has(path),
    read: (path) => files.get(path) ?? "",
  });
}

test.each([
  ["docs/a.md", "[a](page.md)", "docs/page.md does not exist"],
  ["docs/a.md", "[`a`](#bottom)", "docs/a.md has no heading #bottom"],
  ["docs/a.md", "[a](guide/page.md#a-comment)", "docs/guide/page.md has no heading #a-comment"],
  ["docs/a.md", "See `kernel/nodes/`.", "kernel/nodes does not exist"],
  ["apps/a.ts", 'log("See docs/page.md.");', "docs/page.md does not exist"],
  ["kernel/test/a.ts", "// See docs/page.md.", "docs/page.md does not exist"],
  ["examples/a/a.md", "See `docs/page.md`.", "docs/page.md does not exist"],
  [
    "examples/a/a.md",
    "[a](../../kernel/node)",
    "kernel/node will not be in a copy of this example",
  ],
])("refuses in %s: %s", (file, line, problem) => {
  expect(problemsOf(file, line)).toEqual([`${file}:2: ${problem}`]);
});

test.each([
  ["docs/a.md", "[a](guide/page.md#the-nodes-c), [b](guide/page.md#limits-1), [c](#top)"],
  ["docs/a.md", "[a](https://example.org/a.md), `[this](auto)`, `kernel/node`, `kernel/NAME`"],
  ["kernel/test/a.ts", 'write("docs/made-up.md");'],
  ["examples/a/a.md", "[a](a.md), `docs/guide/page.md`"],
])("accepts in %s: %s", (file, line) => {
  expect(problemsOf(file, line)).toEqual([]);
});
