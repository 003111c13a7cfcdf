// Builds apps/studio with Vite, when what it is made from has changed.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzip } from "node:zlib";

const repository = fileURLToPath(new URL("../../..", import.meta.url));
const studio = join(repository, "apps/studio");
const dist = join(studio, "dist");
const stampName = ".inputs";
const retryMillis = 2000;

const notInputs = new Set(["dist", "node_modules", "test"]);

/** Returns the folder of the built page. */
export async function ensurePageBuilt(onProgress?: (message: string) => void): Promise<string> {
  // The npm package has the built page, and none of its sources.
  if (!existsSync(join(studio, "src"))) return dist;
  const stamp = await hashInputs();
  if ((await builtStamp()) !== stamp) onProgress?.("Building the studio's page");
  while ((await builtStamp()) !== stamp) {
    await buildPage(stamp).catch(async (error) => {
      // Another studio is at it, and Vite makes one build of a project at a time.
      if (!error.message.includes("another Vite build process")) throw error;
      await setTimeout(retryMillis);
    });
  }
  return dist;
}

/** Built aside and then moved in, so that no interrupted build leaves half a page. */
async function buildPage(stamp: string): Promise<void> {
  await mkdir(join(studio, "node_modules"), { recursive: true });
  const scratch = await mkdtemp(join(studio, "node_modules/.page-"));
  try {
    await runVite(join(scratch, "new"));
    await compressAssets(join(scratch, "new", "assets"));
    await writeFile(join(scratch, "new", stampName), stamp);
    if ((await builtStamp()) !== stamp) {
      await rename(dist, join(scratch, "old")).catch(() => {});
      await rename(join(scratch, "new"), dist);
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** For a lab, whose class fetches the page all at once over one Wi-Fi. */
async function compressAssets(folder: string): Promise<void> {
  const paths = (await readdir(folder)).map((name) => join(folder, name));
  const compress = async (path: string) =>
    writeFile(`${path}.gz`, await promisify(gzip)(await readFile(path)));
  await Promise.all(paths.filter((path) => /\.(js|css)$/.test(path)).map(compress));
}

function builtStamp(): Promise<string | undefined> {
  return readFile(join(dist, stampName), "utf8").catch(() => undefined);
}

async function runVite(outDir: string): Promise<void> {
  const manifest = createRequire(join(studio, "package.json")).resolve("vite/package.json");
  const command = [join(dirname(manifest), "bin/vite.js"), "build", "--logLevel", "error"];
  try {
    await promisify(execFile)(process.execPath, [...command, "--outDir", outDir], {
      cwd: studio,
      // A test runner's NODE_ENV would give React's development build.
      env: { ...process.env, NODE_ENV: "production" },
    });
  } catch (error) {
    const { stderr = String(error) } = error as { stderr?: string };
    throw new Error(`The studio's page did not build:\n${stderr.replace(/^\s+at .*\n/gm, "")}`);
  }
}

interface LockFile {
  packages: Record<string, { resolved?: string; link?: boolean; dependencies?: object }>;
}

/** The studio's folder, and those of the workspaces that it depends on at any depth. */
function inputFolders({ packages }: LockFile): string[] {
  const folders = new Set(["apps/studio"]);
  for (const folder of folders) {
    for (const name of Object.keys(packages[folder]?.dependencies ?? {})) {
      const { link, resolved } = packages[`node_modules/${name}`] ?? {};
      if (link && resolved) folders.add(resolved);
    }
  }
  return [...folders];
}

async function hashInputs(): Promise<string> {
  const lockFile = await readFile(join(repository, "package-lock.json"), "utf8");
  const hash = createHash("sha256").update(lockFile);
  const folders = inputFolders(JSON.parse(lockFile));
  for (const folder of folders) {
    const entries = await readdir(join(repository, folder), { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = `${folder}/${entry.name}`;
      if (entry.isFile()) hash.update(`\0${path}\0`).update(await readFile(join(repository, path)));
      else if (entry.isDirectory() && !notInputs.has(entry.name)) folders.push(path);
    }
  }
  return hash.digest("hex");
}
