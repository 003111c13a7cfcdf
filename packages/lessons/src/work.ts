// A student's files, as the lesson grades them.

import { type Diagnostic, isError } from "@ambience/lidl-lang";
import {
  defaultDeployment,
  extraDevices,
  loadProject,
  loadScenario,
  type Plan,
  type ProjectFiles,
  rollsOut,
  type Scenario,
} from "@ambience/manifest-model";
import type { Lesson, LessonCheck } from "./lesson.ts";
import { problemIn } from "./problems.ts";

interface PreparedCheck {
  check: LessonCheck;
  /** Absent if it does not fit the work, as when it calls an instance that is not there. */
  scenario?: Scenario;
  diagnostics: Diagnostic[];
}

export interface PreparedWork {
  /** What to compile. No check is among them, so no `#include` can reach one. */
  files: ProjectFiles;
  /** The fixed files that the student has changed, added or removed, to no effect. */
  overruled: string[];
  /** The project's errors. With any, there is no plan and there are no checks. */
  diagnostics: Diagnostic[];
  plan?: Plan;
  checks: PreparedCheck[];
}

export const isWithin = (file: string, path: string) =>
  file === path || file.startsWith(`${path}/`);

export function prepareWork(lesson: Lesson, submitted: ProjectFiles): PreparedWork {
  const isFixed = (file: string) => lesson.fixed.some((path) => isWithin(file, path));
  const files = new Map([
    ...[...submitted].filter(([file]) => !isFixed(file) && !isWithin(file, "tests")),
    ...[...lesson.starter].filter(([file]) => isFixed(file)),
  ]);
  const overruled = [...new Set([...lesson.starter.keys(), ...submitted.keys()])].filter(
    (file) => isFixed(file) && submitted.get(file) !== lesson.starter.get(file),
  );
  const project = loadProject(files);
  const { plan } = project;
  if (!plan) {
    return { files, overruled, diagnostics: project.diagnostics.filter(isError), checks: [] };
  }

  const checks = lesson.checks.map((check) => prepareCheck(check, plan, files));
  const devices = extraDevices(
    checks.flatMap(({ scenario }) => scenario ?? []),
    plan,
  );
  const widened = devices.length > 0 ? loadProject(files, { devices }) : project;
  const diagnostics = widened.diagnostics.filter(isError);
  return { files, overruled, diagnostics, plan: widened.plan, checks: widened.plan ? checks : [] };
}

function prepareCheck(check: LessonCheck, plan: Plan, files: ProjectFiles): PreparedCheck {
  const { file, text } = check;
  const { scenario, skipped, diagnostics } = loadScenario(
    file,
    text,
    plan,
    defaultDeployment,
    files,
  );
  if (scenario && rollsOut(scenario)) {
    const problem = problemIn(file, "bad-check", "a check cannot roll out", "remove 'rollout'");
    return { check, diagnostics: [problem] };
  }
  if (!skipped && scenario?.on !== "live") return { check, scenario, diagnostics };
  const message = `a check is simulated under ${defaultDeployment}, but this one would be skipped`;
  const hint = `remove '${skipped ? "deployments" : "on"}'`;
  return { check, diagnostics: [problemIn(file, "skipped-check", message, hint)] };
}
