// Runs a TypeScript program of ours: in a checkout from its sources as they are now, and in the npm
// package, which has no sources, from the bundle that scripts/package made of them.

import { existsSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";

const root = new URL("..", import.meta.url);

export async function launch(programUrl) {
  const program = relative(fileURLToPath(root), fileURLToPath(programUrl));
  if (existsSync(programUrl)) {
    const { cachedBundle } = await import("./cached-bundle.js");
    return import(await cachedBundle(program));
  }
  const packed = new URL(`dist/programs/${program.replace(/\W/g, "-")}.js`, root);
  if (existsSync(packed)) return import(packed.href);
  console.error("This package was made without its `prepare` script. Let npm run that script.");
  process.exit(2);
}
