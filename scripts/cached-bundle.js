// Bundles a TypeScript program of a checkout when it has changed. Loading its sources one by one
// would cost every command, and every node's process, a second more.

import { randomUUID } from "node:crypto";
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";

const root = fileURLToPath(new URL("..", import.meta.url));
// A service may not write to its own installation.
const cache = process.env.AMBIENCE_BUNDLES || join(root, "node_modules", ".cache", "launch");
const keptMillis = 30 * 24 * 3600 * 1000;

/** For packages in CommonJS, which require Node.js's own modules. */
const banner = `const require = process.getBuiltinModule("module").createRequire(import.meta.url);`;
/** These find programs or addons beside themselves. The rest start twice as fast from a bundle. */
const unbundled = /^(@photostructure\/sqlite|esbuild|open)$/;

/** `program` is named from the repository's root. Returns the URL to import. */
export async function cachedBundle(program) {
  const record = join(cache, program.replace(/\W/g, "-"), "bundle.json");
  const main = freshBundle(record) ?? (await bundle(program, record));
  return pathToFileURL(join(root, main)).href;
}

function stampOf(path) {
  const { mtimeMs, size } = statSync(path);
  return { path, mtimeMs, size };
}

function freshBundle(record) {
  try {
    const { main, stamps, madeIn } = JSON.parse(readFileSync(record, "utf8"));
    const isCurrent = (stamp) => isDeepStrictEqual(stampOf(stamp.path), stamp);
    // A bundle holds the paths of its sources, so a copy of the checkout needs its own.
    return madeIn === root && stamps.every(isCurrent) ? main : undefined;
  } catch {
    return undefined;
  }
}

/** Files are named by their contents, so a program that is running keeps finding its own. */
async function bundle(program, record) {
  const { build } = await import("esbuild");
  const folder = dirname(record);
  // Taken before each file is read, so that an edit during the build outdates the bundle.
  const stamps = ["node_modules/.package-lock.json", "scripts/cached-bundle.js"].map((input) =>
    stampOf(join(root, input)),
  );
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [program],
    entryNames: "[name]-[hash]",
    outdir: folder,
    banner: { js: banner },
    outExtension: { ".js": ".mjs" },
    ...{ bundle: true, splitting: true, write: false, metafile: true },
    ...{ format: "esm", platform: "node", target: "node20", conditions: [] },
    plugins: [
      { name: "stamps", setup: (plugin) => stampSources(plugin, stamps) },
      { name: "in-place", setup: keepInPlace },
    ],
  });
  mkdirSync(folder, { recursive: true });
  removeOldFiles(folder);
  for (const { path, contents } of outputFiles) writeAtOnce(path, contents);
  const { outputs } = metafile;
  const main = Object.keys(outputs).find((path) => outputs[path].entryPoint === posix(program));
  writeAtOnce(record, JSON.stringify({ main, stamps, madeIn: root }));
  return main;
}

function stampSources(build, stamps) {
  build.onLoad({ filter: /./, namespace: "file" }, ({ path }) => {
    if (!relative(root, path).includes("node_modules")) stamps.push(stampOf(path));
  });
}

/** Unbundled packages load from where they are, and our sources still know where they lie. */
function keepInPlace(build) {
  build.onResolve({ filter: unbundled }, async ({ path, kind, resolveDir, pluginData }) => {
    if (pluginData) return undefined;
    const found = await build.resolve(path, { kind, resolveDir, pluginData: true });
    return { errors: found.errors, path: pathToFileURL(found.path).href, external: true };
  });
  build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
    const url = JSON.stringify(pathToFileURL(path).href);
    return {
      loader: "ts",
      contents: readFileSync(path, "utf8").replaceAll("import.meta.url", url),
    };
  });
}

function removeOldFiles(folder) {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
    if (written < Date.now() - keptMillis) rmSync(path, { force: true });
  }
}

const posix = (path) => path.replaceAll("\\", "/");

function writeAtOnce(path, contents) {
  const scratch = `${path}.${randomUUID()}`;
  writeFileSync(scratch, contents);
  renameSync(scratch, path);
}
