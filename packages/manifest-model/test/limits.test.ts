import { expect, test } from "vitest";
import { applyEdit } from "../src/index.ts";
import { greenhouse, load, planOf, variant } from "./support/project.ts";

const codesOf = (text: string) => load(text).diagnostics.map(({ code }) => code);
const times = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

test("a file has up to 2,000,000 characters, also after an edit", () => {
  const full = `${greenhouse}#`.padEnd(1_999_999, "x");
  expect(codesOf(`${full}\n`)).toEqual([]);
  expect(codesOf(`${full}x\n`)).toEqual(["too-large"]);
  expect(() => applyEdit(full, { type: "add-network", name: "a", kind: "udp" })).toThrow(
    "over 2000000 characters",
  );
});

test.each([
  ["lists", (depth: number) => "[".repeat(depth) + "]".repeat(depth)],
  ["maps", (depth: number) => "{ a: ".repeat(depth) + "}".repeat(depth)],
  ["blocks", (depth: number) => `\n${"- ".repeat(depth)}a`],
])("%s nest up to 64 deep", (_, nested) => {
  const codes = (depth: number) => codesOf(`format: 1\nother: ${nested(depth)}`);
  expect(codes(63)).toEqual(["unknown-key"]);
  expect(codes(65)).toEqual(["too-deep"]);
  expect(codes(20_000)).toEqual(["too-deep"]);
});

test("aliases count towards the depth", () => {
  const chain = times(5000, (i) => `a${i + 1}: &a${i + 1} [*a${i}]`);
  expect(codesOf(`a0: &a0 x\n${chain}`)).toEqual(["too-deep"]);
});

test("aliases expand to at most 1,000,000 values, and never to themselves", () => {
  const doubling = times(40, (i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`);
  expect(codesOf(`a0: &a0 x\n${doubling}`)).toEqual(["too-large"]);
  expect(codesOf("a: &a [*a]")).toEqual(["unknown-anchor"]);
});

test("a name has up to 128 characters", () => {
  const named = (length: number) => codesOf(greenhouse.replaceAll("tab", "t".repeat(length)));
  expect(named(128)).toEqual([]);
  expect(named(129)).toEqual(["bad-name"]);
});

test("a file reports up to 100 errors, and says that there are more", () => {
  const lost = times(2000, (i) => `  i${i}: { service: probe, in: moon${i} }`);
  const codes = codesOf(variant("instances:", `instances:\n${lost}`));
  expect(codes).toEqual([...Array(100).fill("unknown-group-or-node"), "too-many-errors"]);
});

test("a message quotes little of a long value, and nothing raw", () => {
  const [problem] = load(variant("in: drivers", `in: "\\e[2J\\n${"x".repeat(5000)}"`)).diagnostics;
  expect(problem?.message).toMatch(/^unknown group or node '\\u\{1b\}\[2J\\u\{a\}x{135}\.\.\.'$/);
});

test("UTF-16 is named as the cause", () => {
  expect(load(Buffer.from(greenhouse, "utf16le").toString()).diagnostics).toMatchObject([
    { code: "encoding", hint: "save it as UTF-8" },
  ]);
});

test("a route of 1000 hops and a chain of 10,000 instances are planned", () => {
  const plan = planOf(`format: 1
networks:
${times(1002, (i) => `  w${i}: { kind: udp }`)}
nodes:
${times(1001, (i) => `  n${i}: { platform: linux, networks: [w${i}, w${i + 1}] }`)}
instances:
  i10000: { service: probe, in: n1000 }
${times(10_000, (i) => `  i${i}: { service: relay, in: n0, deps: { next: i${i + 1} } }`)}`);
  expect(plan.bindings.find(({ kind }) => kind === "network")?.path).toHaveLength(2001);
  expect(plan.groups[0]?.name).toBe("i9999");
});
