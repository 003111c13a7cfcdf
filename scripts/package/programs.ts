// Bundles our programs with all that they import, at the versions of package-lock.json. npm heeds
// neither the lock file nor the `overrides` of a package that it installs, so ours depends on nothing.

import { cp, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve, sep } from "node:path";
import { bundleProgram } from "@ambience/image-builder/sandbox";
import { build, type Plugin } from "esbuild";
import { root } from "../task.ts";

/** What the `bin` folders give to scripts/launch.js. */
const launched = [
  "apps/cli/src/main.ts",
  "packages/live-cluster/src/process/main.ts",
  "toolchain-container/src/fill-lab-image.ts",
];

/** How a source names a program for `startSandboxed`. */
const sandboxedProgram = /new URL\("([^"]+\.ts)", import\.meta\.url\)/g;

/** For packages in CommonJS, which require Node.js's own modules and native addons. */
const banner = `const require = process.getBuiltinModule("module").createRequire(import.meta.url);`;

/** As scripts/launch.js looks for it. */
const packedName = (program: string) => relative(root, resolve(root, program)).replace(/\W/g, "-");

export async function writePrograms(dist: string): Promise<void> {
  const outdir = join(dist, "programs");
  const sandboxed = new Set<string>();
  await build({
    absWorkingDir: root,
    entryPoints: launched.map((program) => ({ in: program, out: packedName(program) })),
    outdir,
    banner: { js: banner },
    // Only a checkout has anything left to bundle.
    external: ["esbuild"],
    ...{ bundle: true, splitting: true, logLevel: "warning" },
    ...{ format: "esm", platform: "node", target: "node20", conditions: [] },
    plugins: [relocation(outdir, sandboxed)],
  });
  for (const program of sandboxed) {
    await writeFile(join(outdir, `${packedName(program)}.mjs`), await bundleProgram(program));
  }
  await copySqliteAddon(dist);
}

/** Each source still finds files from the place that it has in a checkout, wherever that is installed. */
function relocation(outdir: string, sandboxed: Set<string>): Plugin {
  const urlOf = (path: string) =>
    `new URL(${JSON.stringify(relative(outdir, path).replaceAll(sep, "/"))}, import.meta.url)`;

  async function relocated(source: string): Promise<string> {
    const text = await readFile(source, "utf8");
    const uses = new RegExp(`${sandboxedProgram.source}|import\\.meta\\.url`, "g");
    return text.replace(uses, (_use, named?: string) => {
      if (named === undefined) return `${urlOf(source)}.href`;
      const program = resolve(dirname(source), named);
      sandboxed.add(program);
      return urlOf(join(outdir, `${packedName(program)}.mjs`));
    });
  }

  return {
    name: "relocation",
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
        loader: "ts",
        contents: await relocated(path),
      })),
  };
}

/** The one native dependency. Its loader looks for `prebuilds` in the folder above its own. */
async function copySqliteAddon(dist: string): Promise<void> {
  const main = createRequire(import.meta.url).resolve("@photostructure/sqlite");
  await cp(join(dirname(main), "..", "prebuilds"), join(dist, "prebuilds"), { recursive: true });
}
