import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../../packages/live-cluster/test/support/greenhouse.ts";
import { start } from "./support/command.ts";

/** Opens the studio, and stops it again as a user does. Gives the paths of the project's files. */
async function visit(cwd: string, ...args: string[]): Promise<string[]> {
  const { child, ended, prints } = start(cwd, "studio", "--no-open", "--port", "0", ...args);
  const url = await prints(/http:\/\/127\.0\.0\.1:\d+\//);
  expect(await (await fetch(url)).text()).toContain("<title>Ambience Studio</title>");
  const { files } = await (await fetch(`${url}api/project`)).json();
  child.kill("SIGINT");
  expect((await ended).status).toBe(0);
  return files.map(({ path }: { path: string }) => path);
}

test("an empty folder becomes an empty project", async () => {
  expect(await visit(await scratchFolder())).toEqual(["deployment.yaml"]);
});

test("--example opens a copy, whose edits last", async () => {
  const home = await scratchFolder();
  vi.stubEnv("XDG_DATA_HOME", home);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await visit(home, "--example")).toContain("services/probe/probe.cpp");
  const source = join(home, "ambience/greenhouse/services/probe/probe.cpp");
  await writeFile(source, "mine");
  await visit(home, "--example");
  expect(await readFile(source, "utf8")).toBe("mine");
});
