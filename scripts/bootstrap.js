// Runs scripts/tasks/TASK.ts on a fresh clone. It may import nothing but Node.js itself until the
// packages are in place. Usage: node scripts/bootstrap.js TASK [ARGUMENT...]

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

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

function lockedPackages(file) {
  return JSON.parse(readFileSync(new URL(file, root), "utf8")).packages;
}

/** npm writes its record of node_modules last, so an interrupted installation starts again. */
function hasPackages() {
  try {
    const installed = lockedPackages("node_modules/.package-lock.json");
    return Object.entries(lockedPackages("package-lock.json")).every(([path, wanted]) => {
      if (!path.includes("node_modules/")) return true;
      return installed[path] ? installed[path].version === wanted.version : wanted.optional;
    });
  } catch {
    return false;
  }
}

function installPackages() {
  console.error("Installing the npm packages");
  // The npm that started us has put its options in the environment, such as those of `install -g`.
  const here = "--no-global --location=project --no-dry-run --include=dev";
  // Through a shell, because npm is a batch file on Windows.
  const { status } = spawnSync(`npm ci ${here} --no-audit --no-fund`, {
    cwd: root,
    shell: true,
    stdio: ["inherit", process.stderr, "inherit"],
  });
  if (status !== 0)
    refuse("Could not install the npm packages. Fix what npm reports and run this again.");
}

requireRecentNode();
if (!hasPackages()) installPackages();
const [task] = process.argv.splice(2, 1);
(await import("tsx/esm/api")).register();
await (await import("./task.ts")).runTask(task);
