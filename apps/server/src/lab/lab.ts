import { join } from "node:path";
import type { ImageBuilder } from "@ambience/image-builder";
import { Catalogue } from "./catalogue.ts";
import { databaseName, folderNames } from "./disk/data-folder.ts";
import { Workspace } from "./disk/workspace.ts";
import { Connections } from "./gate/connections.ts";
import { objectionTo } from "./gate/origin.ts";
import { Rates } from "./gate/rates.ts";
import type { LabLimits } from "./limits.ts";
import { Meshes } from "./mesh/meshes.ts";
import { ProjectApps } from "./project-apps.ts";
import { Classes } from "./store/classes.ts";
import { Database } from "./store/database.ts";
import { Gradebook } from "./store/gradebook.ts";
import { People, type Person } from "./store/people.ts";
import { type Project, Projects } from "./store/projects.ts";
import { Sessions } from "./store/sessions.ts";

export interface LabSettings {
  directory: string;
  builder: ImageBuilder;
  limits: LabLimits;
  /** The address that users are given, if a proxy stands between. */
  publicUrl: URL | undefined;
  /** For what the person who runs the server should know. */
  warn(message: string): void;
}

/** The parts of a running lab, and the changes that touch several of them. */
export class Lab {
  readonly settings: LabSettings;
  readonly db: Database;
  readonly people: People;
  readonly sessions: Sessions;
  readonly classes: Classes;
  readonly projects: Projects;
  readonly gradebook: Gradebook;
  readonly workspace: Workspace;
  readonly catalogue: Catalogue;
  readonly connections: Connections;
  readonly rates: Rates;
  readonly apps: ProjectApps;
  readonly meshes: Meshes;
  /** Each hears the id of a class whose teacher has something new to see. */
  readonly classListeners = new Set<(classId: string) => void>();
  /** Where other computers reach it, if that is known. */
  address: string | undefined;

  constructor(settings: LabSettings) {
    const { directory, limits } = settings;
    this.settings = settings;
    this.db = new Database(join(directory, databaseName));
    this.people = new People(this.db);
    this.sessions = new Sessions(this.db, limits);
    this.classes = new Classes(this.db);
    this.projects = new Projects(this.db);
    this.gradebook = new Gradebook(this.db);
    this.workspace = new Workspace(join(directory, folderNames.projects), this.projects, limits);
    this.catalogue = new Catalogue(settings);
    this.connections = new Connections(limits, (asker) => this.tellTeacherOf(asker));
    this.rates = new Rates(limits);
    this.apps = new ProjectApps(this, (headers) => objectionTo(headers, settings.publicUrl));
    this.meshes = new Meshes(this);
  }

  /** A teacher is their own. */
  teacherOf(person: Person): string {
    return this.classes.find(person.classId)?.teacherId ?? person.id;
  }

  tellClassChanged(classId: string): void {
    for (const listener of this.classListeners) listener(classId);
  }

  tellTeacherOf(personId: string): void {
    const classId = this.classListeners.size > 0 && this.people.find(personId)?.classId;
    if (classId) this.tellClassChanged(classId);
  }

  /** Ends all that an intruder may have had, share links too. Gives the new return code. */
  resetAccess(person: Person): string {
    const shares = this.#sharesOf(this.projects.of(person.id));
    const returnCode = this.db.transaction(() => {
      this.sessions.endAll(person.id);
      for (const id of shares) this.projects.revoke(id);
      return this.people.replaceReturnCode(person);
    });
    this.connections.cut(({ asker, via = "" }) => asker === person.id || shares.includes(via));
    return returnCode;
  }

  async removeProject(project: Project): Promise<void> {
    const ways = [project.id, ...this.#sharesOf([project])];
    const { ownerId, lesson } = project;
    this.projects.remove(project.id);
    if (lesson !== null) this.gradebook.rewind({ ownerId, lesson });
    this.connections.cut(({ via = "" }) => ways.includes(via));
    this.tellTeacherOf(ownerId);
    await this.apps.close(project);
    await this.workspace.erase(project);
  }

  async removeStudent(student: Person): Promise<void> {
    this.resetAccess(student);
    await Promise.all(this.projects.of(student.id).map((project) => this.removeProject(project)));
    this.people.remove(student.id);
    if (student.classId) this.tellClassChanged(student.classId);
  }

  #sharesOf(projects: Project[]): string[] {
    return projects.flatMap(({ id }) => this.projects.sharesOf(id)).map(({ id }) => id);
  }
}
