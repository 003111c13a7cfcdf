import { edit } from "./edit.ts";
import { readProject } from "./projects.ts";

/** The project that tries jobs, with each text of its manifest replaced as `edits` says. */
export function jobsProject(edits: Record<string, string> = {}) {
  const files = readProject(new URL("../jobs/project", import.meta.url));
  for (const [from, to] of Object.entries(edits)) edit(files, from, to);
  return files;
}
