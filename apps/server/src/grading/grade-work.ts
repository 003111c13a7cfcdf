import type { BuildProgress, ImageBuilder } from "@ambience/image-builder";
import { type Lesson, type LessonCheck, prepareWork, problemIn } from "@ambience/lessons";
import { type Diagnostic, isError } from "@ambience/lidl-lang";
import type { ProjectFiles } from "@ambience/manifest-model";
import type { CheckResult, Grade } from "@ambience/studio-api";
import { withinPlanSize } from "../project/plan-size.ts";
import { withinPlanningTime } from "../project/planning-time.ts";
import { gradingLimits, sandboxedSimulator } from "./sandboxed-simulator.ts";
import type { Simulator } from "./simulator.ts";

export interface GradingRequest {
  lesson: Lesson;
  /** The student's project. Its tests are ignored. */
  files: ProjectFiles;
  builder: Pick<ImageBuilder, "build">;
  /** Whose turn it takes in the queues. */
  tenant?: string;
  signal?: AbortSignal;
  /** It tells nothing of hidden checks. */
  onProgress?: (progress: BuildProgress) => void;
  /** By default the sandbox, with `gradingLimits`. */
  simulator?: Simulator;
}

/** The teacher's view of the grade. If it is cancelled, it rejects with the signal's reason. */
export async function gradeWork(request: GradingRequest): Promise<Grade> {
  const { lesson, builder, tenant, signal, onProgress } = request;
  const simulator = request.simulator ?? sandboxedSimulator(gradingLimits, request);
  const prepare = () => withinPlanSize(tenant, prepareWork(lesson, request.files));
  const work = withinPlanningTime(tenant, prepare);
  const { files, plan } = work;
  const explained = (problem: Diagnostic) => withNoteOn(work.overruled, problem);
  const ungraded = (diagnostics: Diagnostic[]): Grade => ({
    checks: lesson.checks.map(({ title, isHidden }) => ({ title, isHidden, passed: false })),
    diagnostics: diagnostics.filter(isError).map(explained),
  });
  if (!plan) return ungraded(work.diagnostics);
  const built = await builder.build({ plan, files, sim: true, tenant, signal, onProgress });
  if (!built.ok) return ungraded(built.diagnostics);

  const images = new Map(built.images.map(({ node, bytes }) => [node, bytes.image]));
  const problems = new Map(
    work.checks.map(({ check, diagnostics }) => [check, diagnostics.find(isError)]),
  );
  const checks = lesson.checks.filter((check) => !problems.get(check));
  const waiting = [...checks];
  const verdicts = checks.length > 0 ? simulator({ plan, images, checks }, signal) : [];
  for await (const { failure, breakdown } of verdicts) {
    const check = waiting.shift();
    if (!check) break;
    problems.set(check, breakdown ? problemIn(check.file, "check-stopped", breakdown) : failure);
  }
  const resultOf = (check: LessonCheck): CheckResult => {
    const { title, isHidden } = check;
    const problem = problems.get(check);
    return { title, isHidden, passed: !problem, ...(problem && { problem: explained(problem) }) };
  };
  return { checks: lesson.checks.map(resultOf), diagnostics: [] };
}

/** Otherwise work that passes in its own tab would fail here for no reason that can be seen. */
function withNoteOn([file]: string[], problem: Diagnostic): Diagnostic {
  if (file === undefined) return problem;
  const note = `the lesson fixes ${file}, so your change to it is not graded`;
  return { ...problem, hint: problem.hint ? `${problem.hint}; ${note}` : note };
}
