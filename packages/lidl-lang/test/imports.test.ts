import { expect, test } from "vitest";
import { checkLidl, formatDiagnostic, loadImports } from "../src/index.ts";

function load(disk: Record<string, string>, searchPaths: string[] = []) {
  const files = loadImports("app/main.lidl", searchPaths, (path) => disk[path]);
  return { loaded: [...files.keys()], diagnostics: checkLidl(files, { searchPaths }).diagnostics };
}

const libraries = Object.fromEntries(
  ["app", "app/sub", "first", "second", "/opt/é x"].map((folder) => [`${folder}/units.lidl`, ""]),
);

test.each([
  ["./units", "app/units.lidl"],
  ["./units.lidl", "app/units.lidl"],
  ["./sub/units", "app/sub/units.lidl"],
  ["../second/units", "second/units.lidl"],
  ["units", "first/units.lidl"],
  ["/opt/é x/units.lidl", "/opt/é x/units.lidl"],
])("%s finds %s", (written, found) => {
  const disk = { ...libraries, "app/main.lidl": `import "${written}";` };
  expect(load(disk, ["empty", "first", "second"])).toEqual({
    loaded: ["app/main.lidl", found],
    diagnostics: [],
  });
});

test.each([
  ["./gone/units", "app/units.lidl", 'write "./units"'],
  ["../units", "first/units.lidl", 'write "units"'],
  ["gone/units.lidl", "first/units.lidl", 'write "units"'],
])("%s falls back on %s, as in the original", (written, found, hint) => {
  expect(load({ ...libraries, "app/main.lidl": `import "${written}";` }, ["first"])).toMatchObject({
    loaded: ["app/main.lidl", found],
    diagnostics: [{ severity: "warning", code: "dropped-folders", hint }],
  });
});

test("imports are transitive, may form a cycle, and load each file once", () => {
  const disk = {
    "app/main.lidl": 'namespace a; import "./b"; import "../app/b"; struct A { c: c::C; }',
    "app/b.lidl": 'import "./c";',
    "app/c.lidl": 'namespace c; import "./main"; struct C {}',
  };
  expect(load(disk)).toEqual({ loaded: Object.keys(disk), diagnostics: [] });
});

test.each([
  ["./unist", "did you mean `units`?"],
  ["units", 'write "./units" for a file beside this one'],
  ["./log.yaml", "looked for app/log.yaml; a project or an editor reads only `.lidl` files"],
  ["./sub/other", "looked for app/sub/other.lidl"],
  ["other", "no search path is set"],
])("%s is reported at its place", (written, hint) => {
  const disk = { ...libraries, "app/main.lidl": `import "./units";\nimport "${written}";` };
  expect(load(disk).diagnostics).toMatchObject([
    { file: "app/main.lidl", start: { line: 2, column: 8 }, code: "unknown-import", hint },
  ]);
});

test("a path cannot steer the terminal that shows its error", () => {
  const { diagnostics } = checkLidl(new Map([["a.lidl", 'import "./\u001b[2J";']]));
  const shown = diagnostics.map(formatDiagnostic).join();
  expect(shown).toContain('cannot find "./\\u{1b}[2J"\n  hint: ');
  expect(shown).not.toContain("\u001b");
});
