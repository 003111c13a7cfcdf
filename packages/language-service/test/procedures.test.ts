import { loadProject } from "@ambience/manifest-model";
import { expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { Range } from "vscode-languageserver-types";
import { build, simulate } from "../../../kernel/test/support/projects.ts";
import { problemsOf } from "../../manifest-model/test/support/project.ts";
import { LanguageService, missingProcedures } from "../src/index.ts";

const source = "services/lamp/lamp.cpp";
const header = "services/lamp/lamp.hpp";
const small = "service lamp { level() -> u8; dim(by: u8); }";

function project(lidl: string, sources: Record<string, string>) {
  return new Map([
    ["interfaces/lamp.lidl", `namespace home;\n${lidl}\n\n\n`],
    ["services/lamp/service.yaml", "implements: home::lamp"],
    ...Object.entries(sources),
  ]);
}

function withStubs(files: Map<string, string>, from = "interfaces/lamp.lidl") {
  const [fix] = new LanguageService(files).quickFixes(from, Range.create(1, 0, 1, 0));
  for (const [path, edits] of Object.entries(fix?.edit?.changes ?? {})) {
    const document = TextDocument.create(path, "cpp", 0, files.get(path) ?? "");
    files.set(path, TextDocument.applyEdits(document, edits));
  }
  return files;
}

const inClass = (body: string) => `class lamp : public ae::service {\n public:\n${body}\n};`;

test.each([
  [inClass("int level(); void dim(int by = f(1)) const noexcept {}"), ""],
  [inClass("// int level();\\\n int level();\n/* void dim(); */"), "level dim"],
  [inClass(`auto a = "level() {\\""; auto b = R"x()" dim() {)x"; char c = '{';`), "level dim"],
  [inClass("int a = 1'000; int level(); int b = 1'000;"), "dim"],
  [inClass("#if 0\n#if A\n#endif\nint level() {\n#else\nvoid dim();\n#endif"), "level"],
  [inClass("struct inner { int level(); }; void other() { dim(1); }"), "level dim"],
  [inClass("lamp() : a{1}, dim(2) {} int a = level(); friend void dim();"), "level dim"],
  [inClass("[[nodiscard]] std::function<int(int)> level(); using other::dim;"), ""],
  [inClass("private: int level = 0; void dim();"), ""],
  [inClass("PROCEDURES(1)"), ""],
  [inClass("#include <members.inc>"), ""],
  [inClass("void typing() {"), ""],
  [`struct other { struct lamp { int level(); }; };\n${inClass("")}`, "level dim"],
  ["class a { void dim(); public: int level(); };\nstruct lamp final : a, ae::service {};", "dim"],
  ["template <class T> struct a { int level(); };\nclass lamp : public a<b<c, d>> {};", "dim"],
  ["class lamp : public shared {};", "level"],
  ["using alias = shared;\nclass lamp : public alias {};", ""],
  ["struct a { int level(); };\nclass lamp : a {};", "level dim"],
  ["class lamp;\nnamespace a::b { namespace { struct lamp : lamp { int level(); }; } }", "dim"],
])("finds what %j lacks", (text, names) => {
  const files = project(small, {
    [source]: `${text}\nAE_SERVICE(lamp);`,
    "services/other/shared.hpp": "struct shared { void dim(); };",
  });
  const [missing] = missingProcedures(files, loadProject(files).services);
  expect(missing?.procedures.map(({ name }) => name).join(" ") ?? "").toBe(names);
});

test("stubs end the public members, in the file's indentation and line ends", () => {
  const text = (added: string) =>
    `class lamp {\npublic:\n\tint level(); // now${added}\n\nprivate:\n};\nAE_SERVICE(lamp);`;
  const stub = "\n\n\tae::result<> dim(std::uint8_t by) {\n\t\treturn ae::error::failed;\n\t}";
  const files = project(small, { [source]: text("").replaceAll("\n", "\r\n") });
  const fixesAt = (line: number) =>
    new LanguageService(files).quickFixes("interfaces/lamp.lidl", Range.create(line, 0, line, 0));
  expect([0, 1, 2].map((line) => fixesAt(line).length)).toEqual([0, 1, 0]);
  expect(withStubs(files, source).get(source)).toBe(text(stub).replaceAll("\n", "\r\n"));
  expect(fixesAt(1)).toEqual([]);
});

test("stubs of every kind of signature compile without a warning, and end in failed", async () => {
  const lidl = `service lamp : base {
      delete(class: string, all: span<point>, one: ptr<point>, two: array<tint, 2>) -> vector<string>;
      find(name: optional<string>) -> optional<pair<point>>;
      is_on() -> bool;
      reset();
    }
    service base { level() -> u8; name() -> string_view; }
    struct point { x: f32; } struct<T> pair { a: T; } enum tint { warm }`;
  const files = withStubs(
    project(lidl, {
      [header]: `struct common : ae::service { std::uint8_t level() { return 7; } };
        namespace mine { class lamp : public common { [[maybe_unused]] int hidden_; }; }`,
      [source]: '#include "service.hpp"\n#include "lamp.hpp"\nAE_SERVICE(mine::lamp);',
      "deployment.yaml": `{ format: 1, nodes: { hub: { platform: nodejs } },
        instances: { lamp: { service: lamp, in: hub } } }`,
    }),
  );
  expect(problemsOf(await build(files))).toEqual([]);

  const { call } = await simulate(files);
  expect(await call("lamp.level")).toBe(7);
  for (const procedure of ["name", "find", "is_on", "reset"]) {
    expect(await call(`lamp.${procedure}`), procedure).toBe("error failed");
  }
});
