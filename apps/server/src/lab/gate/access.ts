// Whose data a request reaches. What is someone else's is refused just as what does not exist.

import type { ProjectInLab } from "@ambience/studio-api";
import type { FastifyRequest } from "fastify";
import { Refusal } from "../../refusal.ts";
import type { Lab } from "../lab.ts";
import type { Class } from "../store/classes.ts";
import type { Person } from "../store/people.ts";
import type { Project } from "../store/projects.ts";
import { personOf } from "./gate.ts";

export type Access = ProjectInLab["access"];

export interface ReachedProject {
  project: Project;
  owner: Person;
  access: Access;
}

function parameter({ params }: FastifyRequest, name: string): string {
  return (params as Record<string, string>)[name] ?? "";
}

/** The route's `:project`, which may be a share's id. */
export function projectOf(lab: Lab, request: FastifyRequest): ReachedProject {
  const id = parameter(request, "project");
  const shared = lab.projects.sharedAs(id);
  const project = shared ?? lab.projects.find(id);
  const owner = project && lab.people.find(project.ownerId);
  if (shared && owner) return { project: shared, owner, access: "link" };
  if (id.startsWith("shared-")) throw new Refusal(404, "This link is wrong, or has been revoked.");
  const person = personOf(request);
  if (project && owner?.id === person.id) return { project, owner, access: "owner" };
  if (project && owner && lab.teacherOf(owner) === person.id) {
    return { project, owner, access: "teacher" };
  }
  throw new Refusal(404, "You have no such project.");
}

export function ownProjectOf(lab: Lab, request: FastifyRequest): Project {
  const { project, access } = projectOf(lab, request);
  if (access !== "owner") throw new Refusal(403, "Only its owner can do that. Fork it for a copy.");
  return project;
}

/** The route's `:class`, for its teacher. */
export function classOf(lab: Lab, request: FastifyRequest): Class {
  const found = lab.classes.find(parameter(request, "class"));
  if (found?.teacherId !== personOf(request).id) throw new Refusal(404, "You have no such class.");
  return found;
}

/** The route's `:student`, for their teacher. */
export function studentOf(lab: Lab, request: FastifyRequest): Person {
  const found = lab.people.find(parameter(request, "student"));
  if (!found?.classId || lab.teacherOf(found) !== personOf(request).id) {
    throw new Refusal(404, "You have no such student.");
  }
  return found;
}
