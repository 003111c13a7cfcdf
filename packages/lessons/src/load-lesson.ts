// A lesson's folder, checked: all but what needs the compiler.

import { createHash } from "node:crypto";
import { sum } from "@ambience/basics";
import { type Diagnostic, hasErrors, isError } from "@ambience/lidl-lang";
import { defaultDeployment, type ProjectFiles, readFixed } from "@ambience/manifest-model";
import { findEntry, quote, Reader } from "@ambience/manifest-model/yaml";
import { isFilePath } from "@ambience/studio-api";
import { readDescription, readLine } from "./description.ts";
import type { Lesson, LessonCheck, LoadedLesson } from "./lesson.ts";
import { lessonLimits } from "./limits.ts";
import { problemIn } from "./problems.ts";
import { type Site, siteText } from "./site.ts";
import { isWithin, prepareWork } from "./work.ts";

export const lessonFile = "lesson.yaml";

/** Whatever else lies in a lesson's folder is its author's own. */
export const isLessonPath = (path: string) =>
  path === lessonFile || /^(starter|solution|checks|hidden)(\/|$)/.test(path);

/** `files` are by path from the lesson's folder, whose name is `id`. It never throws. */
export function loadLesson(id: string, files: ProjectFiles): LoadedLesson {
  const misfits = checkLayout(id, files);
  if (misfits.length > 0) return { diagnostics: misfits };

  const given = filesIn(files, "starter");
  const changes = filesIn(files, "solution");
  const reader = new Reader(lessonFile, files.get(lessonFile) ?? "");
  const { fixed, site, ...told } = readDescription(reader, given, new Map([...given, ...changes]));
  const ending = siteText(reader, site);
  const read = (["checks", "hidden"] as const).flatMap((folder) =>
    [...filesIn(files, folder)].map(([name, text]) => readCheck(folder, name, text, ending)),
  );
  const diagnostics = [reader, ...read].flatMap((each) => each.diagnostics);
  for (const path of changes.keys()) {
    if (!fixed.some((each) => isWithin(path, each))) continue;
    const message = "the lesson fixes this file, so the solution cannot change it";
    diagnostics.push(problemIn(`solution/${path}`, "fixed-file", message));
  }
  if (hasErrors(diagnostics)) return { diagnostics };

  const checks = read.map(({ check }) => check);
  const visible = checks.filter(({ isHidden }) => !isHidden);
  const starter = new Map([...given, ...visible.map(({ file, text }) => [file, text] as const)]);
  const hiddenChecks = checks.length - visible.length;
  const lesson = {
    view: { id, ...told, checks: visible.map(({ title }) => title), hiddenChecks },
    starter,
    solution: new Map([...starter, ...changes]),
    checks,
    fixed,
    revision: revisionOf(checks, fixed, given),
  };
  diagnostics.push(...checkSolution(lesson, reader, site));
  return hasErrors(diagnostics) ? { diagnostics } : { lesson, diagnostics };
}

function revisionOf(checks: LessonCheck[], fixed: string[], starter: ProjectFiles): string {
  const kept = [...starter].filter(([file]) => fixed.some((path) => isWithin(file, path)));
  const graded = JSON.stringify([checks, fixed, kept]);
  return createHash("sha256").update(graded).digest("hex").slice(0, 32);
}

/** Where a file of the starter or the solution, or a check, is in the lesson's folder. */
export function pathInLesson({ starter, solution }: Lesson, file: string): string {
  if (file.startsWith("hidden/")) return file;
  if (file.startsWith("tests/")) return file.replace("tests/", "checks/");
  return `${starter.get(file) === solution.get(file) ? "starter" : "solution"}/${file}`;
}

function filesIn(files: ProjectFiles, folder: string): Map<string, string> {
  const paths = [...files.keys()].filter((path) => path.startsWith(`${folder}/`)).sort();
  return new Map(paths.map((path) => [path.slice(folder.length + 1), files.get(path) ?? ""]));
}

function checkLayout(id: string, files: ProjectFiles): Diagnostic[] {
  const whole = (message: string, hint?: string) => [
    problemIn(lessonFile, "bad-lesson", message, hint),
  ];
  if (!files.has(lessonFile)) return whole(`this folder has no ${lessonFile}`);
  if (!/^[A-Za-z0-9][\w-]{0,59}$/.test(id)) {
    const hint = "name its folder with up to 60 ASCII letters, digits, '_' and '-'";
    return whole(`${quote(id)} is not a valid name for a lesson`, hint);
  }
  const size = sum([...files.values()].map((text) => text.length));
  if (files.size > lessonLimits.files || size > lessonLimits.bytes) {
    const { files, bytes } = lessonLimits;
    return whole(`a lesson may have at most ${files} files, of ${bytes >> 20} MiB in all`);
  }
  if (!files.has(`starter/${defaultDeployment}`)) {
    return whole(`the lesson has no starter/${defaultDeployment}`, "starter/ is a project");
  }
  const checks = filesIn(files, "checks").size + filesIn(files, "hidden").size;
  if (checks === 0) return whole("the lesson has no check", "put a scenario in checks/");
  if (checks > lessonLimits.checks) {
    return whole(`a lesson may have at most ${lessonLimits.checks} checks`);
  }
  return [...files.keys()].flatMap((path) => misplaced(path) ?? []);
}

function misplaced(path: string): Diagnostic | undefined {
  const [, folder, rest = ""] = /^(starter|solution|checks|hidden)\/(.*)$/s.exec(path) ?? [];
  const problem = (message: string, hint: string) => problemIn(path, "stray-file", message, hint);
  if (folder === undefined) return undefined;
  if (folder === "checks" || folder === "hidden") {
    if (/\.ya?ml$/.test(rest) && isFilePath(`tests/${rest}`)) return undefined;
    return problem("this is not a check", `a check is ${folder}/NAME.yaml`);
  }
  if (rest.startsWith("tests/")) {
    return problem("a lesson's tests are its checks", "move it to checks/ or hidden/");
  }
  return isFilePath(rest) ? undefined : problem("a project cannot hold this file", "remove it");
}

/** `ending` is the lesson's `fixed`, for a check that has none of its own. */
function readCheck(folder: "checks" | "hidden", name: string, text: string, ending: string) {
  const reader = new Reader(`${folder}/${name}`, text);
  const { root } = reader;
  const written = findEntry(root?.value, "title");
  const title = readLine(reader, written, lessonLimits.titleCharacters);
  if (root && !written) {
    const hint = "say what it shows, as in 'title: It answers while the radio is cut'";
    reader.error(root.key, "missing-key", "a check needs a 'title'", hint);
  }
  const isEnded = ending === "" || findEntry(root?.value, "fixed") !== undefined;
  const whole = isEnded ? text : text.replace(/\n?$/, "\n") + ending;
  if (root && !isEnded && !findEntry(new Reader("", whole).root?.value, "fixed")) {
    const message = "the lesson's 'fixed' cannot be added to the end of this file";
    const hint = "start each of its keys at the left edge, with no { } around them and no '...'";
    reader.error(root.key, "bad-check", message, hint);
  }
  const isHidden = folder === "hidden";
  const check = { file: `${isHidden ? folder : "tests"}/${name}`, title, isHidden, text: whole };
  return { check, diagnostics: reader.diagnostics };
}

/** Names and types can only be judged against a project, and the starter may lack them. */
function checkSolution(lesson: Lesson, description: Reader, site: Site): Diagnostic[] {
  const { plan, checks, diagnostics } = prepareWork(lesson, lesson.solution);
  // A fault of the site is told once, in lesson.yaml, and not in every check.
  const claims = plan ? readFixed(description, site, plan).claims : [];
  if (description.failed) return description.diagnostics;
  const unmet = claims.flatMap(({ unmet, location }) => {
    if (!unmet) return [];
    return { ...problemIn(lessonFile, "unmet-claim", `in the solution, ${unmet}`), ...location };
  });
  if (unmet.length > 0) return unmet;
  return [...diagnostics, ...checks.flatMap((check) => check.diagnostics)]
    .filter(isError)
    .map((problem) => ({ ...problem, file: pathInLesson(lesson, problem.file) }));
}
