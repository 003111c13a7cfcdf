// The clients themselves are compiled and run in packages/live-cluster/test/rest/clients.slow.test.ts.

import { expect, test } from "vitest";
import { contentsOf } from "../src/bindings/contents.ts";
import { cppHeader, typeLayouts, typeScriptModule } from "../src/bindings/index.ts";
import { moduleNames } from "../src/bindings/naming.ts";
import { words } from "../src/names.ts";
import { soundSchema } from "./support/schemas.ts";

test("layouts cover what is declared or imported, and the generics and implicit types in use", () => {
  const schema = soundSchema({
    "a.lidl": `import "./b";
      struct Label { constructor: u8; toString: string; weight: optional<u16>; }
      struct<T> Unused { value: T; }
      service S { pick(from: b::Either<f64>) -> b::Either::alternatives; }`,
    "b.lidl": "namespace b; enum Port : u16 { http = 80 } union<T> Either { a: T; b: bool; }",
  });
  const at = (offset: number) => ({ offset });
  expect(JSON.stringify(typeLayouts(schema))).toBe(
    JSON.stringify({
      "module::Label": {
        size: 12,
        align: 4,
        members: { constructor: at(0), toString: at(4), weight: at(8) },
      },
      "b::Port": { size: 2, align: 2, members: {} },
      "b::Either<f64>": { size: 16, align: 8, members: { a: at(8), b: at(8) } },
      "b::Either::alternatives": { size: 1, align: 1, members: {} },
    }),
  );
});

test("an empty file has no layouts, and is still a module", () => {
  expect(typeLayouts(soundSchema(""))).toEqual({});
  expect(typeScriptModule(soundSchema(""), "the runtime")).toMatch(/^\/\/.*\n\nexport {};\n$/);
});

test("a module's names are short, unless two would be the same", () => {
  const schema = soundSchema({
    "a.lidl": `namespace a;
      struct item {} struct error {} struct a_b {} struct AB {} union<T, U> pair { t: T; u: U; }
      service shop { sell(both: pair<item, vector<u8>>, which: pair::alternatives); }`,
    "b.lidl": "namespace b; struct item {} struct water_level { last: a::shop::return_union; }",
  });
  expect(Object.fromEntries(moduleNames(contentsOf(schema), words("Error")))).toEqual({
    "a::shop": "ShopClient",
    "a::item": "AItem",
    "b::item": "BItem",
    "a::error": "Error_2",
    "a::a_b": "AAB",
    "a::AB": "AAB_2",
    "a::pair<a::item, vector<u8>>": "PairOfItemAndVectorOfU8",
    "a::pair::alternatives": "PairAlternatives",
    "a::shop::sell_results": "ShopSellResults",
    "a::shop::return_union": "ShopReturnUnion",
    "b::water_level": "WaterLevel",
  });
});

test("two C++ headers share a guard only for the same version of a type", () => {
  const guards = (text: string) => cppHeader(soundSchema(text), () => "").match(/AE_LIDL_\w+/g);
  const [shared] = guards("struct A { x: u8; }");
  expect(guards("struct B {} struct A { x: u8; }")).toContain(shared);
  expect(guards("/** A note. */ struct A { /** Another. */ x: u8; }")).toContain(shared);
  expect(guards("struct A { x: u16; }")).not.toContain(shared);
});

test("a C++ header has its types' doc comments", () => {
  const header = cppHeader(soundSchema("/** A dose. */ struct A {}"), () => "");
  expect(header).toContain("/// A dose.\nstruct A");
});
