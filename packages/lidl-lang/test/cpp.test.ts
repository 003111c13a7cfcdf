import { targets } from "@ambience/toolchain";
import { describe, expect, test } from "vitest";
import {
  cppArgumentType,
  cppDescriptor,
  cppName,
  cppOwnedType,
  cppTypes,
  layoutOf,
  type Type,
} from "../src/index.ts";
import { partsOf } from "../src/parts.ts";
import { compileFor, cppFolder, run, testMessages } from "./support/cpp.ts";
import { examplesOf, proceduresOf, soundSchema, typeOf } from "./support/schemas.ts";

const { buildProgram, writeSource } = await cppFolder();

const withParts = (type: Type): Type[] => [type, ...partsOf(type).flatMap(withParts)];

/** What C++ must agree with TypeScript about. */
function factsAbout(type: Type): string[] {
  const [descriptor, owned] = [cppDescriptor(type), cppOwnedType(type)];
  const { size, align, reference, offsets } = layoutOf(type);
  const facts = [
    `${descriptor}::size == ${size} && ${descriptor}::align == ${align}`,
    `std::is_same_v<${descriptor}::owned, ${owned}>`,
    `std::is_same_v<${descriptor}::argument, ${cppArgumentType(type)}>`,
    `std::is_convertible_v<${descriptor}::held&, ${descriptor}::argument>`,
  ];
  // Such a type is a plain C one, so the compiler is an independent judge of its layout.
  if (reference || withParts(type).some(({ kind }) => kind === "union" || kind === "optional")) {
    return facts;
  }
  const fields = type.kind === "struct" ? type.fields : [];
  return [
    ...facts,
    `sizeof(${owned}) == ${size} && alignof(${owned}) == ${align}`,
    ...fields.map(
      ({ name }, index) => `__builtin_offsetof(${owned}, ${cppName(name)}) == ${offsets[index]}`,
    ),
  ];
}

describe.each(targets)("on %s", (target) => {
  test("generated types compile, with the layouts that TypeScript works out", async () => {
    const types = testMessages.flatMap(({ fields }) => fields.map(({ type }) => type));
    const facts = new Set(types.flatMap(withParts).flatMap(factsAbout));
    const text = [
      cppTypes(types),
      ...[...facts].map((fact) => `static_assert(${fact});`),
      `template <class... D> struct instantiated {
        using message = ae::wire::message<D...>;
        static bool echo(std::span<std::uint8_t> bytes, message::held& held, D::owned&... owned) {
          message::encode(bytes.first(message::size(owned...)), owned...);
          return message::decode(bytes, held) && message::decode_owned(bytes, owned...);
        }
      };`,
      ...testMessages.map(
        ({ fields }) =>
          `template struct instantiated<${fields.map(({ type }) => cppDescriptor(type))}>;`,
      ),
    ].join("\n");
    await expect(
      compileFor(target, await writeSource(target, text), ["-fsyntax-only"]),
    ).resolves.toBe("");
  });

  test("no macro of the usual headers is left as a name", async () => {
    const headers = "algorithm cassert cerrno chrono climits cmath cstdio cstdlib cstring map";
    const text = headers.replace(/\w+ ?/g, (header) => `#include <${header.trim()}>\n`);
    const defined = await compileFor(target, await writeSource(`macros-${target}`, text), [
      "-E",
      "-dM",
    ]);
    const macros = defined.match(/(?<=^#define )[A-Za-z]\w*/gm) ?? [];
    expect(macros).toContain("EINVAL");
    expect(macros.filter((macro) => cppName(macro) === macro)).toEqual([]);
  });
});

test("two names never become one", () => {
  expect(["class", "class_", "class__", "celsius", "celsius_"].map(cppName)).toEqual([
    "class_",
    "class__",
    "class___",
    "celsius",
    "celsius_",
  ]);
});

describe("the manual", () => {
  const [lidl = ""] = examplesOf("lidl");
  const [generated = "", usage = ""] = examplesOf("cpp");

  test("shows all that a struct generates", () => {
    expect(cppTypes([typeOf("orchard::water::Dose", soundSchema(lidl))])).toBe(generated);
  });

  test("shows C++ that runs", async () => {
    const types = proceduresOf(lidl).flatMap(({ parameters, result }) => [
      ...parameters.map(({ type }) => type),
      result,
    ]);
    const text = `#include <cassert>\n${cppTypes(types)}\nint main() {\n${usage}}\n`;
    await expect(run(await buildProgram("manual", text))).resolves.toMatchObject({ stderr: "" });
  });
});

describe("kernel/wire", () => {
  const schema = soundSchema("struct Big { text: string; bytes: array<u8, 100000>; }");

  test("refuses what only a crafted message or buffer can hold", async () => {
    const text = `#include <cassert>
      ${cppTypes([typeOf("Big", schema)])}
      using namespace ae::wire;

      template <class D> bool accepts(const std::vector<std::uint32_t>& words, std::size_t skip = 0) {
        const std::span bytes{reinterpret_cast<const std::uint8_t*>(words.data()), words.size() * 4};
        typename message<D>::held held;
        return message<D>::decode(bytes.subspan(skip), held);
      }

      int main() {
        // Two pointers, to a string each and then to the same one.
        assert(accepts<vector<string>>({4, 0, 4, 0, 2, 20, 16, 12}));
        assert(!accepts<vector<string>>({4, 0, 2, 12, 16, 12}));

        // A count whose size in bytes is 0 in 32 bits.
        assert(!accepts<vector<u32>>({0x40000000, 4}));

        // One f64, in a buffer that is aligned to 8 and then to 4 only.
        assert(accepts<vector<f64>>({1, 0, 0, 0, 16}));
        assert(!accepts<vector<f64>>({0, 1, 0, 0, 0, 16}, 4));

        // 1,000 null pointers must not make room for 100 MB of elements.
        std::vector<std::uint32_t> nulls(1002);
        nulls.front() = 1000;
        nulls.back() = 4004;
        assert(!accepts<vector<named<::module::Big>>>(nulls));
      }`;
    const env = { ASAN_OPTIONS: "max_allocation_size_mb=1" };
    const finished = run(await buildProgram("crafted", text), { env });
    await expect(finished).resolves.toMatchObject({ stderr: "" });
  });
});
