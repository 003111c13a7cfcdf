// Builds what the npm package has in place of our sources and their dependencies. The rest of it
// is `files` in package.json, each in the place that it has in a checkout.

import { rm } from "node:fs/promises";
import { join } from "node:path";
import { ensurePageBuilt } from "@ambience/server";
import { writeLicences } from "../package/licences.ts";
import { writePrograms } from "../package/programs.ts";
import { root, withProgress } from "../task.ts";

const dist = join(root, "dist");

await rm(dist, { recursive: true, force: true });
await Promise.all([writePrograms(dist), ensurePageBuilt(withProgress.onProgress)]);
await writeLicences(join(dist, "third-party-licences.txt"));
