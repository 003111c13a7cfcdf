// Runs scripts/tasks/TASK.ts on a fresh clone. It may import nothing but Node.js itself until the
// packages are in place. Usage: node scripts/bootstrap.js TASK [ARGUMENT...]

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const root = new URL("..", import.meta.url);

function refuse(message) {
  console.error(message);
  process.exit(2);
}

function requireRecentNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    refuse(`This is Node.js ${process.versions.node}. Install 20.19 or newer.`);
  }
}

/** The stamp is written last, so an interrupted installation starts again. */
function installPackages() {
  const stamp = new URL("node_modules/.lock-file-hash", root);
  const lockFile = readFileSync(new URL("package-lock.json", root));
  const hash = createHash("sha256").update(lockFile).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === hash) return;

  console.error("Installing the npm packages");
  // Through a shell, because npm is a batch file on Windows.
  const { status } = spawnSync("npm ci --include=dev --no-audit --no-fund", {
    cwd: root,
    shell: true,
    stdio: "inherit",
  });
  if (status !== 0) refuse("Could not install the npm packages. Mend the above and run this again.");
  writeFileSync(stamp, hash);
}

requireRecentNode();
installPackages();
const [task] = process.argv.splice(2, 1);
(await import("tsx/esm/api")).register();
await (await import("./task.ts")).runTask(task);
