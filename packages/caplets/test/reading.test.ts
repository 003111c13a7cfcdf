// What people paste and type. kernel/test/access has the tests that need the kernel's verifier.

import fc from "fast-check";
import { expect, test } from "vitest";
import {
  checkConstraint,
  explain,
  formatToken,
  Keyring,
  mint,
  narrow,
  parseToken,
  TokenError,
} from "../src/index.ts";

const keyring = Keyring.fromSeed(1);
const token = narrow(
  mint(keyring, "lamp", { allow: ["set", "read"], expires: 2e9, address: "10.0.0.0/8" }),
  { where: [{ procedure: "set", expression: 'at.x - 1 <= 0.5 && !(name == "a")' }], holder: "ann" },
);
const text = formatToken(token);

test.each([
  ["", "is not a token"],
  [`Bearer ${text}`, "is not a token"],
  [text.replace("amb1", "amb2"), "version"],
  ["amb1.", "cut short"],
  [text.slice(0, 60), /cut short|last character/],
  [`${text.slice(0, 20)}\n${text.slice(20)}`, "a character that no token has"],
  [text + "A".repeat(1e6), "too long"],
])("a text that is no token is refused, and not repeated (%#)", (written, why) => {
  expect(() => parseToken(written)).toThrow(why);
  expect(() => parseToken(written)).not.toThrow(text.slice(5, 20));
});

test("a token is read with the space that pasting adds", () => {
  expect(parseToken(`\uFEFF ${text}\r\n`)).toEqual(token);
});

test("damaged frames are refused, or else explained in full", () => {
  const bytes = Buffer.concat(token.frames);
  const changes = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { maxLength: 3 });
  let explained = 0;
  for (const change of fc.sample(fc.noBias(changes), { seed: 1, numRuns: 4000 })) {
    const damaged = Uint8Array.from(bytes);
    for (const [at, value] of change) damaged[at] = value;
    const written = formatToken({ frames: [damaged], tag: token.tag });
    try {
      parseToken(written);
    } catch (error) {
      expect(error).toBeInstanceOf(TokenError);
      continue;
    }
    expect(explain(parseToken(written)).sentences.join("")).not.toMatch(/\p{Cc}|undefined/u);
    explained++;
  }
  expect(explained).toBeGreaterThan(1000);
  expect(explained).toBeLessThan(3000);
});

test("a mistake in an expression lies within it", () => {
  const words = [..."( ) ! - + . <= == = && || & ' \" a len true 1 1e999 0.5 é 🌱".split(" "), " "];
  const texts = fc.array(fc.constantFrom(...words), { maxLength: 8 }).map((all) => all.join(""));
  let mistakes = 0;
  for (const written of fc.sample(texts, { seed: 1, numRuns: 3000 })) {
    for (const { start, end } of checkConstraint(written)) {
      expect(start >= 0 && start <= end && end <= written.length, written).toBe(true);
      mistakes++;
    }
  }
  expect(mistakes).toBeGreaterThan(1000);
});

test.each([
  [`${"(".repeat(400)}a${")".repeat(400)}`, "32"],
  ["!".repeat(900), "32"],
  ["a".repeat(1001), "1000 characters"],
  [Array(60).fill("a > 1").join(" || "), "the limit is 252"],
  [`${"a + (".repeat(8)}a${")".repeat(8)} > 1`, "8 places"],
])("an expression past a limit is refused with it (%#)", (written, limit) => {
  expect(checkConstraint(written)[0].message).toContain(limit);
});
