import { constants } from "node:fs";
import { access, readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { counted, errorCode } from "@ambience/basics";
import { type Diagnostic, formatLidl } from "@ambience/lidl-lang";
import { formatYaml } from "@ambience/manifest-model";
import {
  encodeText,
  readTextFile,
  replaceFile,
  revisionOf,
  unreadable,
} from "@ambience/server/project";
import { slashed } from "../arguments/paths.ts";
import { printProblems } from "../arguments/project.ts";
import { ProjectFault } from "../exit.ts";

/** Other YAML, such as a CI's, is formatted only when it is named. */
const ownFile = /\.lidl$|[\\/](deployment(-[^\\/]+)?|service|tests[\\/][^\\/]+)\.ya?ml$/i;

export async function fmt(targets: string[], { check }: { check?: boolean }): Promise<void> {
  const [only = ".", ...others] = targets;
  const files = new Set((await Promise.all([only, ...others].map(filesOf))).flat());
  // As with every verb, the paths of one project are relative to it.
  const base = others.length === 0 && !files.has(resolve(only)) ? only : ".";
  let [changed, faulty] = [0, 0];
  for (const file of files) {
    const shown = slashed(relative(base, file));
    const outcome = await formatFile(await realpath(file), !check);
    if (Array.isArray(outcome)) {
      printProblems(outcome.map((problem) => ({ ...problem, file: shown })));
      faulty++;
    } else if (outcome === "differed") {
      console.log(shown);
      changed++;
    }
  }
  if (faulty > 0) throw new ProjectFault(`${counted(faulty, "file")} could not be formatted.`);
  if (check && changed > 0) {
    throw new ProjectFault(`\`ambience fmt\` would change ${counted(changed, "file")}.`);
  }
  console.log(`ok: ${counted(files.size, "file")}, ${changed} changed`);
}

async function filesOf(target: string): Promise<string[]> {
  const stats = await stat(target).catch(() => undefined);
  if (!stats) throw new Error(`There is no file or folder ${target}.`);
  if (!stats.isDirectory()) {
    if (/\.(lidl|ya?ml)$/i.test(target)) return [resolve(target)];
    throw new Error(`${target} is not a .lidl or .yaml file.`);
  }
  const files = await filesUnder(resolve(target));
  if (files.length === 0) throw new Error(`${target} holds no lidl file, manifest or scenario.`);
  return files.sort();
}

async function filesUnder(folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    if (entry.isDirectory()) files.push(...(await filesUnder(path)));
    else if (entry.isFile() && ownFile.test(path)) files.push(path);
  }
  return files;
}

async function formatFile(
  file: string,
  write: boolean,
): Promise<"same" | "differed" | Diagnostic[]> {
  const read = () => readTextFile(dirname(file), basename(file));
  const before = await read();
  const overtaken = [unreadable(file, "this file changed while it was read", "Try again.")];
  if (!before) return overtaken;
  if ("problem" in before) return [before.problem];
  const { text, revision } = before.stored;
  const formatted = (/\.lidl$/i.test(file) ? formatLidl : formatYaml)(file, text);
  if ("diagnostics" in formatted) return formatted.diagnostics;
  const bytes = encodeText(formatted.text, before.style);
  if (revisionOf(bytes) === revision) return "same";
  if (!write) return "differed";

  const isUntouched = async () => {
    const now = await read();
    return now !== undefined && "stored" in now && now.stored.revision === revision;
  };
  try {
    // A rename would replace even a read-only file.
    await access(file, constants.W_OK);
    return (await replaceFile(file, bytes, before.mode, isUntouched)) ? "differed" : overtaken;
  } catch (error) {
    const message = `this file cannot be written (${errorCode(error)})`;
    return [unreadable(file, message, "Check its permissions.")];
  }
}
