import type { Writable } from "node:stream";
import type { FileChange } from "@ambience/studio-api";
import type { FastifyInstance } from "fastify";
import { buildApp } from "../app.ts";
import { OpenProjects } from "../home/open-projects.ts";
import type { ChangeListeners } from "../project/changes.ts";
import type { Tenancy } from "../tenancy.ts";
import type { Access, ReachedProject } from "./gate/access.ts";
import type { Lab } from "./lab.ts";
import type { Project } from "./store/projects.ts";

const accesses: Access[] = ["owner", "teacher", "link"];

/** The studio's own routes for each project in use. A reader's app is another, with fewer of them. */
export class ProjectApps {
  readonly #lab: Lab;
  readonly #objectionTo: Tenancy["objectionTo"];
  readonly #open = new OpenProjects();
  readonly #listeners = new Map<string, ChangeListeners>();

  constructor(lab: Lab, objectionTo: Tenancy["objectionTo"]) {
    this.#lab = lab;
    this.#objectionTo = objectionTo;
  }

  use(reached: ReachedProject, user: Writable): Promise<FastifyInstance> {
    const { project, access } = reached;
    const options = { directory: this.#lab.workspace.folderOf(project), runner: "bubblewrap" };
    const build = () => buildApp(options, this.#tenancyOf(reached));
    return this.#open.use(`${project.id} ${access}`, user, build);
  }

  /** For a change that the lab itself has made. */
  announce({ id }: Project, change: FileChange): void {
    for (const listener of this.#listeners.get(id) ?? []) listener(change);
  }

  async close({ id }: Project): Promise<void> {
    this.#listeners.delete(id);
    await Promise.all(accesses.map((access) => this.#open.close(`${id} ${access}`)));
  }

  closeAll(): Promise<void> {
    return this.#open.closeAll();
  }

  #tenancyOf({ project, owner, access }: ReachedProject): Tenancy {
    const { settings, workspace, meshes } = this.#lab;
    // One person's visitors take one turn between them, so more links buy no more of the compiler.
    const tenants = {
      owner: owner.id,
      teacher: this.#lab.teacherOf(owner),
      link: `${owner.id} links`,
    };
    return {
      id: project.id,
      name: project.name,
      tenant: tenants[access],
      builder: settings.builder,
      isReadOnly: access !== "owner",
      historyLimits: settings.limits.history,
      listeners: this.#listenersOf(project),
      objectionTo: this.#objectionTo,
      admitFile: (...file) => workspace.admitFile(project, ...file),
      venueFor: (wishes) => meshes.venueFor(project, wishes),
      seatTerms: () => (access === "owner" ? meshes.termsFor(project.id) : undefined),
    };
  }

  #listenersOf({ id, ownerId }: Project): ChangeListeners {
    const noteSave = () => this.#lab.projects.noteSave(id) && this.#lab.tellTeacherOf(ownerId);
    const listeners = this.#listeners.get(id) ?? new Set([noteSave]);
    this.#listeners.set(id, listeners);
    return listeners;
  }
}
