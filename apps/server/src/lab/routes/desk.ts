// A person's projects: listing, making, sharing and removing them.

import { type NewLabProject, newProjectRequest, projectName } from "@ambience/studio-api";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { acceptBytes, bytesOf } from "../../http/bytes.ts";
import { copyOf, type NewFiles } from "../../project/create.ts";
import { ProjectFolder } from "../../project/folder.ts";
import { templateFiles } from "../../project/templates.ts";
import { unzipFolder } from "../../project/zip.ts";
import { Refusal } from "../../refusal.ts";
import { ownProjectOf, projectOf } from "../gate/access.ts";
import { forMembers, personOf } from "../gate/gate.ts";
import type { Lab } from "../lab.ts";
import { addressOf } from "../store/projects.ts";
import { deskOf, lessonOf } from "../views.ts";

export function deskRoutes(app: FastifyInstance, lab: Lab): void {
  const { projects, workspace } = lab;
  // Counted before the body is read, which may be large.
  const copying = {
    ...forMembers,
    onRequest: async (request: FastifyRequest) => lab.rates.copy(personOf(request).id),
  };

  async function make(
    request: FastifyRequest,
    name: string,
    files: NewFiles,
    lesson: string | null = null,
  ): Promise<NewLabProject> {
    const ownerId = personOf(request).id;
    const { id } = await workspace.create({ ownerId, name, lesson }, files);
    if (lesson !== null) lab.gradebook.start({ ownerId, lesson });
    lab.tellTeacherOf(ownerId);
    return { id, address: addressOf(id), skipped: [] };
  }

  app.get("/api/lab/desk", forMembers, (request) => deskOf(lab, personOf(request)));

  app.post("/api/lab/projects", copying, async (request) => {
    const { name, example } = newProjectRequest.parse(request.body);
    return make(request, name, await templateFiles(example));
  });

  app.register(async (zips) => {
    acceptBytes(zips, lab.settings.limits.zipBytes);
    zips.post<{ Params: { name: string } }>("/api/lab/zips/:name", copying, async (request) => {
      const name = projectName.parse(request.params.name);
      const { files, skipped } = await unzipFolder(bytesOf(request));
      return { ...(await make(request, name, files)), skipped };
    });
  });

  app.post<{ Params: { id: string } }>("/api/lab/lessons/:id/start", copying, async (request) => {
    const lesson = await lessonOf(lab, personOf(request), request.params.id);
    if (!lesson) throw new Refusal(404, "You have no such lesson.");
    return make(request, lesson.view.id, lesson.starter, lesson.view.id);
  });

  app.post("/api/lab/projects/:project/forks", copying, async (request) => {
    const { project } = projectOf(lab, request);
    const files = await copyOf(await ProjectFolder.open(workspace.folderOf(project)));
    return make(request, `${project.name.replace(/ \(fork\)$/, "").slice(0, 53)} (fork)`, files);
  });

  app.delete("/api/lab/projects/:project", forMembers, async (request, reply) => {
    await lab.removeProject(ownProjectOf(lab, request));
    return reply.code(204).send();
  });

  app.post("/api/lab/projects/:project/shares", forMembers, (request) => {
    const { id } = ownProjectOf(lab, request);
    const most = lab.settings.limits.sharesPerProject;
    if (projects.sharesOf(id).length >= most) {
      throw new Refusal(413, `A project may have ${most} links. Revoke one first.`);
    }
    return projects.share(id);
  });

  app.delete<{ Params: { id: string } }>("/api/lab/shares/:id", forMembers, (request, reply) => {
    const { id } = request.params;
    if (projects.sharedAs(id)?.ownerId !== personOf(request).id) {
      throw new Refusal(404, "You have no such link.");
    }
    projects.revoke(id);
    lab.connections.cut(({ via }) => via === id);
    return reply.code(204).send();
  });
}
