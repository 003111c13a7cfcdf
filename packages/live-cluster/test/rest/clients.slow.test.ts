// Each generated client calls one cluster. The programs in clients-project/callers hold the checks.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, readFile, rename, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { formatToken, mint, mintIdentity } from "@ambience/caplets";
import { bytesByNode } from "@ambience/image-builder";
import { ensureToolchain } from "@ambience/toolchain";
import { afterAll, beforeAll, expect, test } from "vitest";
import { gen } from "../../../../apps/cli/src/verbs/gen.ts";
import {
  imagesOf,
  keyring,
  planOf,
  readProject,
} from "../../../../kernel/test/support/projects.ts";
import { LiveCluster } from "../../src/index.ts";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const interfaces = here("clients-project/interfaces");
let cluster: LiveCluster;
let folder: string;
let bin: string;

/** What is at a URL that is not an export's. */
const reached: string[] = [];
const impostor = createServer((request, response) => {
  reached.push(request.url);
  request.resume().on("end", () => {
    if (request.url === "/other/reset") response.writeHead(307, { Location: "/moved" }).end();
    else if (request.url === "/other/fail") response.destroy();
    else response.end('"many"');
  });
});

beforeAll(async () => {
  await once(impostor.listen(0, "127.0.0.1"), "listening");
  bin = join((await ensureToolchain()).prefix, "bin");
  folder = await mkdtemp(join(tmpdir(), "ambience-clients-"));
  await cp(here("clients-project/callers"), folder, { recursive: true });
  const files = readProject(new URL("clients-project", import.meta.url));
  const built = await imagesOf(files, { sim: false, outputDirectory: join(folder, "images") });
  const images = bytesByNode(built);
  cluster = await LiveCluster.start({ plan: planOf(files), images, keyring, folder });
});

afterAll(async () => {
  await cluster?.stop();
  impostor.close().closeAllConnections();
  await rm(folder, { recursive: true, force: true });
});

/** names.lidl gains a struct for each capitalised word of the runtime, which any could hide. */
async function generate(to: "ts" | "python" | "cpp", extension: string, runtime?: string) {
  const text = runtime
    ? await readFile(here(`../../../lidl-lang/src/bindings/${runtime}`), "utf8")
    : "";
  const structs = [...new Set(text.match(/\b[A-Z]\w*/g))].map((name) => `struct ${name} {}\n`);
  const names = join(folder, `${to}.lidl`);
  await writeFile(names, (await readFile(join(folder, "names.lidl"), "utf8")) + structs.join(""));
  gen(names, { to, include: [interfaces], out: join(folder, `names.${extension}`) });
  gen(join(interfaces, "hall.lidl"), { to, out: join(folder, `hall.${extension}`) });
}

async function run(program: string, ...args: string[]): Promise<string> {
  const running = promisify(execFile)(program, args, { cwd: folder, env: { PATH: bin } });
  const { stdout } = await running.catch(({ stdout, stderr, message }) => {
    throw new Error(stdout + stderr || message);
  });
  return stdout;
}

async function expectCallsToPass(program: string, ...args: string[]) {
  const tokens = [
    mint(keyring, "mirror"),
    mint(keyring, "mirror", { holder: "holder" }),
    mintIdentity(keyring, "mirror", "holder"),
  ].map(formatToken);
  const other = `http://127.0.0.1:${(impostor.address() as AddressInfo).port}/other`;
  reached.length = 0;
  expect(await run(program, ...args, cluster.exports[0].url, ...tokens, other)).toBe("done\n");
  // No redirect was followed, and nothing was sent twice.
  expect(reached).toEqual(["/other/reset", "/other/fail", "/other/count"]);
}

test("TypeScript", async () => {
  await generate("ts", "ts", "runtime/client.ts");
  const modules = here("../../../../node_modules");
  await writeFile(join(folder, "package.json"), '{ "type": "module" }');
  await run(
    ...[process.execPath, join(modules, "typescript/bin/tsc"), "caller.ts", "--skipLibCheck"],
    ...["--strict", "--noUnusedLocals", "--exactOptionalPropertyTypes", "--erasableSyntaxOnly"],
    ...["--target", "es2022", "--module", "nodenext", "--rewriteRelativeImportExtensions"],
    ...["--typeRoots", join(modules, "@types"), "--types", "node"],
  );
  await expectCallsToPass(process.execPath, "caller.js");
});

test("Python", async () => {
  await generate("python", "py", "runtime/client.py");
  await expectCallsToPass(join(bin, "python3"), "-W", "error", "caller.py");
});

test("C++, with no include path", async () => {
  await generate("cpp", "hpp");
  // Under its own name the linter would take it up, and find no headers.
  await rename(join(folder, "caller.cpp.in"), join(folder, "caller.cpp"));
  const flags = ["-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fuse-ld=lld"];
  await run(join(bin, "clang++"), ...flags, "caller.cpp", "-o", "caller");
  await expectCallsToPass(join(folder, "caller"));
});
