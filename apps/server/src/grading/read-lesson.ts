import { readdir } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { errorCode } from "@ambience/basics";
import {
  isLessonPath,
  type LoadedLesson,
  lessonFile,
  lessonLimits,
  loadLesson,
  problemIn,
} from "@ambience/lessons";
import type { Diagnostic } from "@ambience/lidl-lang";
import { readTextFile } from "../project/disk.ts";
import { examplesDirectory } from "../project/templates.ts";

/** It has a folder for each lesson that comes with Ambience. */
export const lessonsDirectory = join(examplesDirectory, "lessons");

/** It follows no symbolic link inside the folder, and every fault is a diagnostic. */
export async function readLesson(directory: string): Promise<LoadedLesson> {
  const files = new Map<string, string>();
  const diagnostics: Diagnostic[] = [];
  const folders = [""];
  let bytes = 0;
  for (const folder of folders) {
    const entries = await readdir(join(directory, folder), { withFileTypes: true }).catch(
      (error) => {
        const message = `the folder cannot be read (${errorCode(error)})`;
        diagnostics.push(problemIn(folder || lessonFile, "unreadable-file", message));
        return [];
      },
    );
    for (const entry of entries) {
      const path = folder === "" ? entry.name : `${folder}/${entry.name}`;
      if (entry.name.startsWith(".") || !isLessonPath(path)) continue;
      const file = entry.isDirectory() ? undefined : await readTextFile(directory, path);
      if (entry.isDirectory()) folders.push(path);
      else if (file && "problem" in file) diagnostics.push(file.problem);
      else if (file) {
        files.set(path, file.stored.text);
        bytes += file.size;
      }
      const found = files.size + folders.length + diagnostics.length;
      if (found > lessonLimits.files || bytes > lessonLimits.bytes) return tooLarge();
    }
  }
  if (diagnostics.length > 0) return { diagnostics };
  return loadLesson(basename(resolve(directory)), files);
}

function tooLarge(): LoadedLesson {
  const { files, bytes } = lessonLimits;
  const message = `a lesson may have at most ${files} files and folders, of ${bytes >> 20} MiB in all`;
  return { diagnostics: [problemIn(lessonFile, "bad-lesson", message)] };
}
