import { join } from "node:path";
import { ImageBuilder } from "@ambience/image-builder";
import { type Lesson, pathInLesson } from "@ambience/lessons";
import type { Diagnostic } from "@ambience/lidl-lang";
import { gradeWork, readLesson, simulateHere } from "@ambience/server/grading";
import { printProblems, report } from "../arguments/project.ts";
import { interruptibly, ProjectFault } from "../exit.ts";
import { printProgress, showStatus } from "../output.ts";

interface LessonOptions {
  runner?: string;
  sandbox: boolean;
}

/** Grades the starter and the solution as a lab would. */
export async function checkLesson(dir = ".", { runner, sandbox }: LessonOptions): Promise<void> {
  const { lesson, diagnostics } = await readLesson(dir);
  report(diagnostics.map((problem) => ({ ...problem, file: join(dir, problem.file) })));
  if (!lesson) throw new ProjectFault();

  const builder = await ImageBuilder.open({ runner, onProgress: printProgress });
  const grade = (files: Lesson["starter"]) =>
    interruptibly((signal) =>
      gradeWork({
        ...{ lesson, files, builder, signal },
        onProgress: ({ message }) => showStatus(message),
        simulator: sandbox ? undefined : simulateHere,
      }).finally(() => showStatus("")),
    );
  const starter = await grade(lesson.starter);
  const solution = await grade(lesson.solution);

  const word = (passed?: boolean) => (passed ? "passes" : "fails").padEnd(10);
  console.log("Starter   Solution  Check");
  for (const [index, { title, isHidden, passed }] of solution.checks.entries()) {
    const check = isHidden ? `${title} (hidden)` : title;
    console.log(word(starter.checks[index]?.passed) + word(passed) + check);
  }

  const located = (problems: Diagnostic[], work: Lesson["starter"]) =>
    problems.map((problem) => {
      const file = pathInLesson({ ...lesson, solution: work }, problem.file);
      return { ...problem, file: join(dir, file) };
    });
  if (starter.diagnostics.length > 0) {
    console.error("The starter does not build, so students will begin with this:");
    printProblems(located(starter.diagnostics, lesson.starter));
  }
  const failures = solution.checks.flatMap(({ problem }) => problem ?? []);
  printProblems(located([...solution.diagnostics, ...failures], lesson.solution));
  if (!solution.checks.every(({ passed }) => passed)) {
    throw new ProjectFault("The solution must pass every check.");
  }
  if (starter.checks.every(({ passed }) => passed)) {
    throw new ProjectFault("The starter passes every check, so students have nothing to do.");
  }
  console.log(`${lesson.view.id} is ready: the starter fails, and the solution passes.`);
}
