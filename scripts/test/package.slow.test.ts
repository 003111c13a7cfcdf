// Follows docs/tutorial.md, which packs and installs Ambience, and then tries the rest of that package.

import { execFile } from "node:child_process";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { listFiles } from "../lint/files.ts";
import { root } from "../task.ts";
import { newStranger, nobody, type Stranger } from "./support/stranger.ts";
import { stepsOf } from "./support/tutorial.ts";

const installation = ".local/lib/node_modules/ambience-studio";
const ambience = "~/.local/bin/ambience";

let stranger: Stranger;
beforeAll(async () => {
  stranger = await newStranger();
});
afterAll(() => stranger.leave());

/** The one command that runs in the checkout. The stranger's home stands for the folder that it fills. */
async function pack(command: string): Promise<string> {
  const env = { ...process.env, npm_config_pack_destination: stranger.home };
  return (await promisify(execFile)("bash", ["-c", command], { cwd: root, env })).stdout;
}

/** The page at `url`, and the script that it loads. */
async function expectStudioAt(url: string): Promise<void> {
  const page = await (await fetch(url)).text();
  const script = /<script[^>]* src="([^"]+)"/.exec(page)?.[1];
  expect(script, page).toBeDefined();
  const response = await fetch(new URL(script, url));
  expect([response.status, response.headers.get("content-type")]).toEqual([
    200,
    expect.stringContaining("javascript"),
  ]);
  await response.arrayBuffer();
}

const urlIn = (output: string) => /https?:\S+/.exec(output)?.[0] ?? "";

test("every command of the tutorial prints what its page shows", { timeout: 600_000 }, async () => {
  // A desktop that has no browser to open.
  await stranger.succeeds("mkdir bin; ln -s /bin/true bin/xdg-open");
  const shell: string[] = [];
  const inShell = (command: string) => [...shell, command].join("\n");
  const pathOf = async (path: string) =>
    join((await stranger.succeeds(inShell("pwd"))).trimEnd(), path);
  let server: ReturnType<Stranger["start"]> | undefined;

  async function type(command: string, output: RegExp): Promise<void> {
    if (/^ambience (studio|run)$/.test(command)) {
      server = stranger.start(inShell(command));
      const printed = await server.prints(output);
      if (command.endsWith("studio")) await expectStudioAt(urlIn(printed));
      return;
    }
    const running = command === "npm pack" ? pack(command) : stranger.succeeds(inShell(command));
    expect(await running, command).toMatch(output);
    if (/^(cd|export) /.test(command)) shell.push(command);
    if (command.startsWith("npm install")) await stranger.succeeds(`chmod -R a-w ${installation}`);
  }

  for (const step of stepsOf(await readFile(join(root, "docs/tutorial.md"), "utf8"))) {
    if (step.kind === "command") await type(step.command, step.output);
    else if (step.kind === "interrupt") await server.interrupt();
    else if (step.kind === "write") {
      const file = await pathOf(step.path);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, step.text);
    } else {
      const file = await pathOf(step.path);
      const text = await readFile(file, "utf8");
      expect(text).toContain(step.from);
      await writeFile(file, text.replace(step.from, step.to));
    }
  }
  expect(await readFile(await pathOf(".ambience/build/shed.hex"), "utf8")).toMatch(/^:0/);
});

test("the tutorial was followed by a user who is not root, with no checkout and a read-only installation", async () => {
  expect(await stranger.succeeds(`id -u; ls -A "${root}"`)).toBe(`${nobody}\n`);
  const { stderr } = await stranger.start(`touch ${installation}/new`).ended;
  expect(stderr).toContain("Permission denied");
});

test("the package has each file that a program may read, and no test, source or key", async () => {
  const packed = await readdir(join(stranger.home, installation), { recursive: true });
  const read = listFiles([
    "apps/cli",
    "apps/server",
    "packages",
    "wasm-node",
    "toolchain-container",
  ])
    .filter((file) => !/(\.ts|package\.json)$/.test(file))
    .concat(listFiles(["kernel", "examples"]))
    .filter((file) => !file.includes("/test/"));
  expect(packed).toEqual(expect.arrayContaining(read));
  expect(
    packed.filter((file) => /(^|\/)(test|node_modules|\.ambience)$|\.tsx?$/.test(file)),
  ).toEqual(["packages/lidl-lang/src/bindings/runtime/client.ts"]);
});

test("a copy of an example can be edited, and gives clients in each language", async () => {
  await stranger.succeeds(`${ambience} new garden`);
  expect(await stranger.succeeds("find garden ! -writable")).toBe("");
  for (const language of ["cpp", "ts", "python"]) {
    const command = `${ambience} gen garden/interfaces/greenhouse.lidl --to ${language}`;
    expect(await stranger.succeeds(command)).toContain("average");
  }
});

test("the language server answers", async () => {
  const server = stranger.start(`${ambience} lsp`);
  const params = { processId: null, rootUri: null, capabilities: {} };
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
  server.input.write(`Content-Length: ${request.length}\r\n\r\n${request}`);
  await server.prints(/"hoverProvider"/);
});

test("a lab opens its database and its sandbox, and serves the page", async () => {
  const lab = stranger.start(`${ambience} lab school --port 0`);
  await expectStudioAt(urlIn(await lab.prints(/The lab is at \S+\n/)));
});

test("a lesson is graded in the sandbox", async () => {
  const lessons = join(installation, "examples/lessons");
  const [first] = (await readdir(join(stranger.home, lessons))).sort();
  await stranger.succeeds(`${ambience} lesson check ${lessons}/${first}`);
});

test("an agent enrols with a hub", async () => {
  await stranger.succeeds(`${ambience} new field`);
  await stranger.start(`${ambience} hub field --port 0`).prints(/https:/);
  const { code } = JSON.parse(await stranger.succeeds(`${ambience} hub enrol field --json`));
  await stranger.start(`${ambience} agent --enrol '${code}'`).prints(/Enrolled/);
  expect(await stranger.succeeds(`${ambience} agent --systemd-unit`)).toContain(
    join(stranger.home, installation, "apps/cli/bin/ambience.js"),
  );
});
