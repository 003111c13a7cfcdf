import { execFile } from "node:child_process";
import { open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchFolder } from "../../kernel/test/support/projects.ts";

const run = promisify(execFile);

async function launch(main: URL): Promise<string> {
  const launcher = new URL("../launch.js", import.meta.url);
  const script = `(await import("${launcher}")).launch(new URL("${main}"))`;
  return (await run(process.execPath, ["--input-type=module", "-e", script])).stdout;
}

test("a launched program knows where it lies, and follows a change to what it imports", async () => {
  const folder = await scratchFolder();
  const main = pathToFileURL(join(folder, "main.ts"));
  await writeFile(main, 'import { n } from "./n.ts"; console.log(String(n), import.meta.url);');
  for (const n of [1, 22]) {
    await writeFile(join(folder, "n.ts"), `export const n: number = ${n};`);
    expect(await launch(main)).toBe(`${n} ${main}\n`);
  }
});

test("an edit that is made while a program is being bundled shows in its next launch", async () => {
  const folder = await scratchFolder();
  const main = pathToFileURL(join(folder, "main.ts"));
  await writeFile(main, 'import "./pipe.ts"; console.log("before");');
  await run("mkfifo", [join(folder, "pipe.ts")]);
  const first = launch(main);
  // It opens once the bundler has read main.ts, and holds the bundler up until it is closed.
  const pipe = await open(join(folder, "pipe.ts"), "w");
  await writeFile(main, 'console.log("after");');
  await pipe.close();
  expect([await first, await launch(main)]).toEqual(["before\n", "after\n"]);
});
