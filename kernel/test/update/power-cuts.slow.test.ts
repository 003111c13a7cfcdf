// The boot loader's and the updater's own C++, under ASan and UBSan, over a strict model of flash.

import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compileNative } from "@ambience/toolchain";
import { afterAll, beforeAll, expect, test } from "vitest";
import { allPassed, printedBy } from "../support/doctest.ts";
import { chips, writePackages } from "./packages.ts";

const kernel = fileURLToPath(new URL("../..", import.meta.url));
const unitOf = (...names: string[]) => names.map((name) => `#include "${name}.cpp"\n`).join("");
const units = {
  logic: `#include <cstdlib>
const int mutant = std::atoi(std::getenv("MUTANT"));
${unitOf("update/boot_record", "update/loader", "update/package", "update/installer")}`,
  crypto: unitOf("crypto/sha256", "crypto/sha256_block", "crypto/aead"),
  tests: unitOf("test/update/refusals_test", "test/update/power_cuts_test"),
  main: `#pragma clang optimize off
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
`,
};

/** Each is an expression of `file`, what takes its place, and the test's complaint. */
const mutants = {
  "believes a torn entry": {
    file: "boot_record",
    change: ["!crypto::equal(found.check, found.expected_check())", "false"],
    caught: /starts nothing/,
  },
  "writes over a torn entry": {
    file: "boot_record",
    change: ["used_ = used", "used_ = end"],
    caught: /set a bit|too many/,
  },
  "erases its only record": {
    file: "boot_record",
    change: ["1 - unit_", "unit_"],
    caught: /starts nothing/,
    by: "*record moves*",
  },
  "trusts a record's unit that looks erased": {
    file: "boot_record",
    change: [
      "chip_.erase(places_.records[unit])",
      "chip_.is_blank(places_.records[unit], 4096) || chip_.erase(places_.records[unit])",
    ],
    caught: /erase was cut short/,
    by: "*record moves*",
  },
  "checks no hash": {
    file: "loader",
    change: ["crypto::equal(hash.finish(), held.hash)", "true"],
    caught: /starts neither/,
    by: "*decayed",
  },
  "keeps an image whose trial was cut short": {
    file: "loader",
    change: ["slot_state::interrupted", "slot_state::confirmed"],
    caught: /the wrong/,
  },
  "trusts a page that looks erased": {
    file: "installer",
    change: ["chip_.erase(place)", "chip_.is_blank(place, 4096) || chip_.erase(place)"],
    caught: /erase was cut short/,
  },
  "resumes within an nRF's page": {
    file: "installer",
    change: ["end % checkpoint_size == 0", "true"],
    caught: /one write too many/,
  },
  "tries for ever": {
    file: "installer",
    change: ["spare_.trials < most_trials", "true"],
    caught: /tried too often/,
  },
  "forgets an order that it never finished": {
    file: "installer",
    change: [
      "fresh.sequence > std::max(running().sequence, spare_.sequence)",
      "fresh.sequence > running().sequence && fresh.sequence != spare_.sequence",
    ],
    caught: /refusal::replayed \) is NOT/,
    by: "*checkpoint",
  },
  "forgets revoked tokens": {
    file: "installer",
    change: ["spare_.size == 0", "true"],
    caught: /token is back/,
  },
};

let folder: string;

// One program holds them all, and its environment chooses one or none.
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "ambience-test-"));
  await cp(join(kernel, "update"), join(folder, "update"), { recursive: true });
  for (const [index, { file: name, change }] of Object.values(mutants).entries()) {
    const [sound, faulty] = change;
    const file = join(folder, "update", `${name}.cpp`);
    const text = await readFile(file, "utf8");
    expect(text).toContain(sound);
    await writeFile(file, text.replace(sound, `(mutant == ${index} ? (${faulty}) : (${sound}))`));
  }
  const sources = Object.keys(units).map((name) => join(folder, `${name}.cpp`));
  for (const [index, text] of Object.values(units).entries()) await writeFile(sources[index], text);
  const output = join(folder, "tests");
  // The primitives are sanitized in tests of their own, and would be most of the time here.
  const exempt = join(folder, "exempt.txt");
  await writeFile(exempt, "mainfile:*/crypto.cpp\nmainfile:*/main.cpp\n");
  const flags = [
    "-O1",
    "-fsanitize-address-use-after-return=never",
    `-fsanitize-ignorelist=${exempt}`,
  ];
  await compileNative({ sources, includes: [folder, kernel], output, flags });
  for (const platform of Object.keys(chips)) await writePackages(join(folder, platform), platform);
});

afterAll(() => rm(folder, { recursive: true, force: true }));

function run(platform: string, signal: AbortSignal, mutant = -1, ...options: string[]) {
  const env = { MUTANT: `${mutant}`, ...(process.env.EVERY_CUT && { EVERY_CUT: "1" }) };
  return printedBy(join(folder, "tests"), options, { cwd: join(folder, platform), env, signal });
}

// The two nRFs differ only in their addresses, so they share the work.
test.concurrent.for([
  ["microbit-v2", "*span*"],
  ["nrf52840-dk", "cuts at every*,*record moves*"],
  ["stm32f746-nucleo", ""],
])(
  "a %s boots the old image or the new, wherever its power is cut",
  { timeout: process.env.EVERY_CUT ? 0 : 180_000 },
  async ([platform, leftOut], { expect, signal }) => {
    const printed = await run(platform, signal, -1, `--test-case-exclude=${leftOut}`);
    expect(printed).toMatch(allPassed);
    expect(Number(/cuts: (\d+)/.exec(printed)?.[1])).toBeGreaterThan(1000);
  },
);

test("the checks catch each of these faults", async ({ signal }) => {
  for (const [index, [fault, mutant]] of Object.entries(mutants).entries()) {
    const { caught, by = "cuts at every*" } = mutant;
    const printed = await run("microbit-v2", signal, index, "--abort-after=1", `--test-case=${by}`);
    expect(printed, fault).toMatch(caught);
  }
});
