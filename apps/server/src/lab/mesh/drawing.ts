// A mesh's drawing: the teacher's project as it was when the mesh was started.

import { type Diagnostic, formatDiagnostic, hasErrors, isError } from "@ambience/lidl-lang";
import {
  defaultDeployment,
  loadProject,
  type Plan,
  type ProjectFiles,
} from "@ambience/manifest-model";
import type { Seat } from "@ambience/studio-api";
import { Refusal } from "../../refusal.ts";
import type { SeatTerms } from "../../tenancy.ts";
import { withSeats } from "./more-seats.ts";
import { checkMesh, nodesOf, seatsOf } from "./seats.ts";

const shownErrors = 5;

export interface Drawing {
  files: ProjectFiles;
  plan: Plan;
  seats: Seat[];
}

/** One located error a line. */
export function refusalOf(diagnostics: Diagnostic[]): Refusal {
  const errors = diagnostics.filter(isError).slice(0, shownErrors);
  return new Refusal(422, errors.map((each) => formatDiagnostic(each)).join("\n"));
}

/** Refuses a project that cannot be a class mesh. It gets at least `seatCount` seats. */
export function drawingOf(files: ProjectFiles, seatCount = 0): Drawing {
  const { plan, diagnostics } = loadProject(files);
  if (!plan) throw refusalOf(diagnostics);
  const seats = seatsOf(plan);
  if (seats.length === 0) {
    throw new Refusal(
      422,
      "This project has no seat. Add a browser node, or start from the Class mesh example.",
    );
  }
  const problems = checkMesh(plan);
  if (hasErrors(problems)) throw refusalOf(problems);
  if (seatCount <= seats.length) return { files, plan, seats };
  const manifest = withSeats(files.get(defaultDeployment) ?? "", plan, seatCount);
  return drawingOf(new Map(files).set(defaultDeployment, manifest));
}

/** A sitter writes the C++ of the seat's services. All else is the teacher's. */
export function termsOf({ files, plan }: Drawing, seat: Seat, key: Uint8Array): SeatTerms {
  const nodes = nodesOf(seat);
  const services = plan.instances.filter(({ node }) => nodes.includes(node));
  const folders = plan.services
    .filter(({ name }) => services.some(({ service }) => service === name))
    .map(({ folder }) => `${folder}/`);
  const isSitters = (path: string) =>
    folders.some((folder) => path.startsWith(folder)) && !path.endsWith(".yaml");
  const isSource = (path: string) =>
    path === defaultDeployment || /^(interfaces|services)\//.test(path);
  return {
    seat,
    nodes,
    key,
    async check(folder) {
      const own = new Map((await folder.read()).files.map(({ path, text }) => [path, text]));
      const merged = new Map([
        ...[...files].filter(([path]) => !isSitters(path)),
        ...[...own].filter(([path]) => isSitters(path)),
      ]);
      const warnings = [...own]
        .filter(([path, text]) => isSource(path) && merged.get(path) !== text)
        .map(([path]) => overruled(path));
      const { plan, diagnostics } = loadProject(merged);
      return { plan, files: merged, diagnostics, warnings };
    },
  };
}

function overruled(file: string): Diagnostic {
  return {
    file,
    start: { line: 1, column: 1 },
    end: { line: 1, column: 2 },
    severity: "warning",
    code: "not-in-the-mesh",
    message: `your changes to ${file} count only in the simulator`,
    hint: "the class mesh takes the C++ of your seat's services from you, and all else from your teacher",
  };
}
