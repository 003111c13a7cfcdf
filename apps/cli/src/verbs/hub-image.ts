import { realpath } from "node:fs/promises";
import { dirname, extname, join, relative, sep } from "node:path";
import { errorCode } from "@ambience/basics";
import { isBoard } from "@ambience/manifest-model";
import { makeDownloadsFolder, readField, readImage, readRelease } from "@ambience/server/hub";
import { replaceFile } from "@ambience/server/project";
import { openProject } from "../arguments/project.ts";

interface ImageOptions {
  node: string;
  release?: number;
  out?: string;
}

export async function image(dir: string | undefined, options: ImageOptions): Promise<void> {
  const { root } = await openProject(dir);
  const { node, release = (await readField(root)).current, out } = options;
  if (release === undefined) throw new Error("There is no release. `ambience rollout` makes one.");
  const { plan } = await readRelease(root, release);
  const isForBoard = plan.nodes.some((each) => each.name === node && isBoard(each));
  const name = node + (isForBoard ? boardSuffix(out) : "");
  const bytes = await readImage(root, release, name);
  const file =
    out ?? relative(".", join(await makeDownloadsFolder(root), `release-${release}-${name}`));
  await replaceFile(file, bytes, 0o600).catch((error) => {
    throw new Error(`${file} cannot be written (${errorCode(error)}).`);
  });
  console.log(`Wrote ${file}. It holds the keys of ${node}, so keep it as a password.`);
  if (isForBoard) console.log("Copy it to the board's drive, or write it with a probe.");
  if (await isAmongSources(root, file)) {
    console.error(
      `warning: ${file} is in the project, so a commit or a zip may give its keys away.`,
    );
  }
}

/** As `readImage` names the format that `out` asks for. */
function boardSuffix(out: string | undefined): string {
  const ending = out === undefined ? ".hex" : extname(out).toLowerCase();
  if (ending === ".hex" || ending === ".bin") return ending;
  if (ending === ".elf" || ending === "") return "";
  throw new Error(`A board's image is written as .hex, .bin or .elf, not as ${ending}.`);
}

async function isAmongSources(root: string, file: string): Promise<boolean> {
  const folder = await realpath(dirname(file));
  const isUnder = (parent: string) => (folder + sep).startsWith(parent + sep);
  return isUnder(root) && !isUnder(join(root, ".ambience"));
}
