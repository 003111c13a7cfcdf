import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { compileNative } from "../src/index.ts";

test("a kept object is not used for another header, or other flags", async () => {
  const folder = mkdtempSync(join(tmpdir(), "ambience-native-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [source, output] = [join(folder, "main.cpp"), join(folder, "main")];
  writeFileSync(source, '#include "status.hpp"\nint main() { return status; }\n');
  async function statusWith(expression: string, ...flags: string[]) {
    writeFileSync(join(folder, "status.hpp"), `const int status = ${expression};\n`);
    await compileNative({ sources: [source], flags: ["-fno-sanitize=all", ...flags], output });
    return spawnSync(output).status;
  }

  expect(await statusWith("3")).toBe(3);
  expect(await statusWith("sizeof(L'a')")).toBe(4);
  expect(await statusWith("sizeof(L'a')", "-fshort-wchar")).toBe(2);
});
