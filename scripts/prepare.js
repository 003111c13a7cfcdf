// npm's `prepare`: the one script that it runs both for `npm pack` and for a git URL. It also runs
// it for `npm install` and `npx` in a checkout, which need no package and should not wait for one.

import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = realpathSync(fileURLToPath(new URL("..", import.meta.url)));
const bootstrap = join(root, "scripts", "bootstrap.js");
const { env } = process;

function isPackageWanted() {
  if (["pack", "publish"].includes(env.npm_command)) return true;
  // npm is at work on some other project, of which this is to be a dependency.
  return realpathSync(env.npm_config_local_prefix ?? root) !== root;
}

/**
 * For a git URL, npm first runs `npm install` in a temporary clone. Under `-g` that one is global
 * too, and puts a link to the clone where the package is about to go, which would then be unpacked
 * into the clone and deleted with it.
 */
function unlinkTemporaryClone() {
  const { npm_config_cache: cache, npm_config_global_prefix: prefix, npm_package_name: name } = env;
  if (!existsSync(cache) || !root.startsWith(join(realpathSync(cache), "_cacache"))) return;
  const place = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  const isLink = existsSync(place) && lstatSync(place).isSymbolicLink();
  if (!isLink || realpathSync(place) !== root) return;
  unlinkSync(place);
  mkdirSync(place);
}

// An installed package has nothing to build from, and can be packed again as it is.
if (existsSync(bootstrap) && isPackageWanted()) {
  unlinkTemporaryClone();
  const { status } = spawnSync(process.execPath, [bootstrap, "package"], { stdio: "inherit" });
  process.exit(status ?? 1);
}
