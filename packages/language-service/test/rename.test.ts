import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Symbols } from "@ambience/lidl-lang/editor";
import { isProjectFile } from "@ambience/manifest-model";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LanguageService, RenameRefused } from "../src/index.ts";
import { applied, expected, main, open, problems, references, renamed } from "./editor.ts";
import { orchard, orchardWith, tags } from "./orchard.ts";

test("the project of these tests is sound", () => {
  expect(problems(open(orchard()).files)).toEqual([]);
});

test.each(tags)("every use of %s is found and renamed, and nothing else", (tag) => {
  const sources = orchard(tag);
  expect(references(sources)).toEqual(expected(sources));
  expect(renamed(sources, "a_new_name")).toEqual(expected(sources, "a_new_name"));
});

test("a constraint without a procedure is renamed if one procedure is allowed", () => {
  const wire = "meter: { to: either, allow: [level] }";
  const needing = orchardWith("services/log/service.yaml", "::Meter", "::Pump", orchard("seconds"));
  const narrowed = "meter: { to: either, allow: [prime], where: «seconds» < 3 }";
  const sources = orchardWith("deployment.yaml", wire, narrowed, needing);
  expect(renamed(sources, "time")).toEqual(expected(sources, "time"));
});

test("a byte-order mark, CRLF and characters of two code units move no edit", () => {
  const sources = "\uFEFF/* 🍎 */ struct «‸A» {}\r\nstruct B { /* 🍐 */ a: «A»; b: «A»; }\r\n";
  expect(renamed(sources, "Apple")).toEqual(expected(sources, "Apple"));
});

test("the result names the C++ that has the old name", () => {
  const { service, path, position } = open(orchard("run"));
  expect(service.rename(path, position, "pour").note).toBe(
    "`run` is still in the C++ of services/pump/pump.cpp.",
  );
  expect(service.prepareRename(path, position)?.placeholder).toBe("run");
});

describe("a procedure is renamed in C++", () => {
  const project = (members: string, after = "") => ({
    [main]: "service Meter { «‸read»(); } service Tank : Meter {} service Book { read(); }",
    "services/tank/service.yaml": "implements: Tank\nneeds: { next: Meter, book: Book }",
    "services/tank/tank.cpp": `struct tank { ${members} };\n${after}\nAE_SERVICE(tank);`,
  });

  test("as a member and through a slot, and nowhere else", () => {
    const sources = project(
      `void «read»(); // read()
      void all() { «read»(); this -> «read»(); auto member = &tank::«read»; log("read()"); }
      void others() { deps.book.read(); file.read(); file->read(); ::read(0); reread(); }`,
      "void tank::«read»() { deps.next.«read»(); ae::within(1s, deps.next)\r\n.«read»(); }",
    );
    expect(renamed(sources, "measure")).toEqual(expected(sources, "measure"));
    const cpp = "services/tank/tank.cpp";
    expect(renamed(sources, "delete").get(cpp)).toBe(expected(sources, "delete_").get(cpp));
  });

  test.each([
    ["void read(); int measure;", ""],
    ["void read() { measure(); }", "void measure();"],
    ["void read();", "struct file { void read(); };"],
    ["void read() {", ""],
  ])("but not the member of %s %s", (members, after) => {
    const sources = project(`void f() { deps.next.«read»(); } ${members}`, after);
    expect(renamed(sources, "measure")).toEqual(expected(sources, "measure"));
  });
});

describe("a rename is refused", () => {
  const outer = "namespace a; struct Far {}";
  const beside = (text: string) => ({ [main]: text, "interfaces/outer.lidl": outer });
  const scenario = "tests/all.yaml";
  const twoLevels = {
    [main]: "service Lamp { set(‸level: u8); fade(level: u8); }",
    "services/lamp/service.yaml": "implements: Lamp\nneeds: { next: Lamp }",
    "services/lamp/lamp.cpp": "",
    "deployment.yaml": `format: 1
nodes: { hub: { platform: nodejs } }
instances:
  a: { service: lamp, in: hub, deps: { next: { to: b, where: level < 9 } } }
  b: { service: lamp, in: hub, deps: { next: a } }`,
  };

  test.each([
    ["struct ‸A {}", "service", "`service` is a reserved word"],
    ["struct ‸A {}", "9 lives", "is not a name"],
    ["struct ‸A {}", "", "is not a name"],
    ["struct ‸A {}", "u8", "`u8` is a built-in type"],
    ["struct A { a: ‸u8; }", "B", "part of the language"],
    ["struct A {‸ }", "B", "no name here"],
    ["struct ‸A {} enum B { b }", "B", "taken by the enum `module::B`"],
    ["struct A { ‸a: u8; b: u8; }", "b", "taken by the field `module::A.b`"],
    ["struct<‸T, U> A {}", "U", "taken by the type parameter `U`"],
    ["service A { a(); } service B : A { ‸b(); }", "a", "taken by the procedure `module::A.a`"],
    ["service A { ‸a(); } service B : A { b(); }", "b", "already has a procedure `b`"],
    ["struct B {} struct<‸T> A { b: B; }", "B", "`module::B`, but the type parameter `B`"],
    ["struct ‸B {} struct<T> A { b: B; }", "T", "`module::B`, but the type parameter `T`"],
    ["struct A { a: ‸module::B; } struct B {}", "m", "files that name none"],
    ["struct ‸A {}\nstruct B { a A }", "C", "Fix interfaces/main.lidl:2:14 first"],
    [
      "struct ‸A {}\n<<<<<<< HEAD\n=======\nstruct B { a: A; }\n>>>>>>> theirs\n",
      "C",
      "Fix interfaces/main.lidl:2:1 first",
    ],
    [beside("namespace ‸b;"), "a", "taken by the namespace `a`"],
    [beside("namespace a::‸b;"), "Far", "taken by the struct `a::Far`"],
    [
      beside("namespace a::b; struct ‸N {} struct U { f: Far; }"),
      "Far",
      "but the struct `a::b::Far`",
    ],
    [beside("namespace c::‸b; struct U { f: a::Far; }"), "a", "no longer mean the namespace `a`"],
    [orchardWith(scenario, "led.set", "led.‸set"), "put", "belongs to Ambience's library"],
    [orchardWith(scenario, "steps:", "steps: [", orchard("T")), "U", "Fix tests/all.yaml"],
    [orchard("amount"), "depth", "both an argument of `run` and a fact"],
    [orchard("amount"), "drip", "no longer mean the member `orchard::water::Mode.drip`"],
    [twoLevels, "percent", "also the parameter `module::Lamp.fade.level`"],
    [
      orchardWith(
        "services/pump/service.yaml",
        "«drip», note: drip",
        "&m drip, note: *m",
        orchard("drip"),
      ),
      "mist",
      "`drip` is also a string",
    ],
    [
      {
        [main]: "namespace ambience; service ‸a {}",
        "services/s/service.yaml": "implements: ambience::led",
      },
      "led",
      "of the library",
    ],
  ])("%#: with a reason", (sources, name, reason) => {
    expect(() => renamed(sources, name)).toThrow(RenameRefused);
    expect(() => renamed(sources, name)).toThrow(reason);
  });
});

describe("over the examples", () => {
  const root = fileURLToPath(new URL("../../../examples", import.meta.url));
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" }).sort();
  const examples = paths
    .filter((path) => /^[^/]+\/deployment\.yaml$/.test(path))
    .map((manifest) => {
      const folder = manifest.replace("deployment.yaml", "");
      const own = paths.flatMap((path) =>
        path.startsWith(folder) ? path.slice(folder.length) : [],
      );
      const read = (path: string) => readFileSync(join(root, folder, path), "utf8");
      return new Map(own.filter(isProjectFile).map((path) => [path, read(path)]));
    });
  const names = [...examples, open(orchard()).files].flatMap((files) => {
    const sources = new Map([...files].filter(([path]) => path.endsWith(".lidl")));
    const declared = new Symbols(sources, []).occurrences.filter(({ declares }) => declares);
    const taken = declared.map(({ definition }) => definition.name);
    return declared.map(({ at, definition }) => ({ files, at, old: definition.name, taken }));
  });

  test("a renamed project checks as before, and renaming back restores it", () => {
    const choice = fc.tuple(fc.nat(names.length - 1), fc.option(fc.nat(), { freq: 2 }));
    const check = ([index, rival]: [number, number | null]) => {
      const { files, at, old, taken } = names[index] as (typeof names)[number];
      const name = rival === null ? "fresh_name" : (taken[rival % taken.length] as string);
      const position = { line: at.start.line - 1, character: at.start.column - 1 };
      const rename = (from: ReadonlyMap<string, string>, to: string) =>
        applied(from, new LanguageService(from).rename(at.file, position, to).edit);
      let after: Map<string, string>;
      try {
        after = rename(files, name);
      } catch (error) {
        // Only a name that is in use may be refused.
        if (rival === null || !(error instanceof RenameRefused)) throw error;
        return;
      }
      expect(problems(after)).toEqual(problems(files));
      expect(rename(after, old)).toEqual(files);
    };
    fc.assert(fc.property(choice, check), { seed: 8, numRuns: 25 });
  });
});
