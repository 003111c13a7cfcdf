import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compileNative } from "@ambience/toolchain";
import { expect, test } from "vitest";
import { allPassed, printedBy } from "../support/doctest.ts";
import { scratchFolder } from "../support/projects.ts";

const here = fileURLToPath(new URL(".", import.meta.url));
const kernel = join(here, "../..");
const runtime = "calling kernel_channel log_line runtime scheduler serving".split(" ");

/** Headers in `folder` take the place of the kernel's. */
async function compileTests(folder: string, flags: string[], signal: AbortSignal) {
  const units = [
    ["test/stores/main.cpp", ...runtime.map((name) => `group/${name}.cpp`)],
    ["test/stores/power_loss_test.cpp", "test/stores/limits_test.cpp"],
  ];
  const sources = units.map((_, index) => join(folder, `${index}.cpp`));
  for (const [index, paths] of units.entries()) {
    await writeFile(sources[index], paths.map((path) => `#include "${path}"\n`).join(""));
  }
  const output = join(folder, "tests");
  await compileNative({ sources, includes: [folder, kernel], output, flags });
  return (options: string[], env = {}) => printedBy(output, options, { cwd: here, env, signal });
}

// Cutting the power is ten times as slow under the sanitizers, and frees nothing early.
test("limits, formats and stopped calls hold under ASan and UBSan", async ({ signal }) => {
  const run = await compileTests(await scratchFolder(), [], signal);
  expect(await run(["--test-case-exclude=power may fail*"])).toMatch(allPassed);
});

/**
 * What is wrong with it, its file, an expression there, what takes that one's place, and the tests
 * that must catch it if they are not those that cut the power.
 */
const mutants = [
  ["checks no record", "records", "stored == checksum(at_.sequence, found.payload)", "true"],
  ["stops at a torn length", "records", "word == device::erased", "word != length_word(length)"],
  [
    "checks no header",
    "block_header",
    "number_at(bytes, 28) != crc32(bytes.substr(0, 28))",
    "false",
  ],
  [
    "erases a block that counts",
    "journal",
    "flash_.write({end_ - 1, retire_mark}, mark)",
    'flash_.write({}, "")',
  ],
  ["keeps no spare block", "table", "journal_.blocks_in_use() + 1", "journal_.blocks_in_use()"],
  ["goes on after a failure", "store", "!journal_.flash().has_failed()", "true", "*half way*"],
  ["lets calls overlap", "store", "queue.empty()", "true", "*together*"],
];

test("the stores survive a loss of power at any write, and no mutant does", async ({ signal }) => {
  const folder = await scratchFolder();
  const stores = join(folder, "library/stores");
  await cp(join(kernel, "library/stores"), stores, { recursive: true });
  // One program holds them all, and its environment chooses one or none.
  for (const [index, [, name, sound, faulty]] of mutants.entries()) {
    const file = join(stores, `${name}.hpp`);
    const text = await readFile(file, "utf8");
    expect(text).toContain(sound);
    await writeFile(file, text.replace(sound, `(getenv("M${index}") ? ${faulty} : ${sound})`));
  }
  const run = await compileTests(folder, ["-O1", "-fno-sanitize=all"], signal);

  expect(await run([])).toMatch(allPassed);
  for (const [index, [fault, , , , caughtBy = "power may fail*"]] of mutants.entries()) {
    const options = ["--abort-after=1", `--test-case=${caughtBy}`];
    expect(await run(options, { [`M${index}`]: "1" }), fault).toMatch(/FATAL ERROR/);
  }
});
