import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "@ambience/toolchain";
import { root } from "../task.ts";

/** The files under `paths`, or all, that git does not ignore. Named from the repository's root. */
export function listFiles(paths: readonly string[]): string[] {
  if (!existsSync(join(root, ".git"))) throw new SetupError("This needs a git clone.");
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...paths];
  const files = execFileSync("git", args, { cwd: root, encoding: "utf8" })
    .split("\0")
    .filter((file) => file !== "" && existsSync(join(root, file)));
  if (files.length === 0) throw new SetupError(`There is no file under ${paths.join(" or ")}.`);
  return files;
}

export const isCSource = (file: string) => /\.(c|cpp)$/.test(file);
export const isCHeader = (file: string) => /\.(h|hpp)$/.test(file);
