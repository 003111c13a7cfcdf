import { readdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compileNative } from "@ambience/toolchain";
import { expect, test } from "vitest";
import { allPassed, printedBy } from "../support/doctest.ts";
import { scratchFolder } from "../support/projects.ts";

const kernel = fileURLToPath(new URL("../..", import.meta.url));
const sourcesIn = (folder: string) =>
  readdirSync(join(kernel, folder), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".cpp"))
    .map((path) => `${folder}/${path}`);

test("the kernel's own tests pass under ASan and UBSan", async ({ signal }) => {
  const folder = await scratchFolder();
  const units = {
    kernel: [
      ...["node", "access", "crypto"].flatMap(sourcesIn),
      "libc/allocator.cpp",
      "group/log_line.cpp",
      "ports/linux/kernel/os/event_loop.cpp",
      "ports/vm/devices/virtio/queue.cpp",
    ],
    tests: sourcesIn("test/native"),
  };
  const sources = Object.keys(units).map((name) => join(folder, `${name}.cpp`));
  for (const [index, paths] of Object.values(units).entries()) {
    const main = index === 1 ? "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n" : "";
    await writeFile(sources[index], main + paths.map((path) => `#include "${path}"\n`).join(""));
  }
  const output = join(folder, "tests");
  await compileNative({ sources, includes: [kernel], output });

  expect(await printedBy(output, [], { signal })).toMatch(allPassed);
});
