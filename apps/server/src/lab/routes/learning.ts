// What a project's page needs of the lab: its lesson, and its grade.

import { type GradeEvent, type ProjectInLab, progressRequest } from "@ambience/studio-api";
import type { FastifyInstance } from "fastify";
import { forStudent, gradeWork } from "../../grading/index.ts";
import { sendJsonLines } from "../../http/json-lines.ts";
import { ProjectFolder } from "../../project/folder.ts";
import { Refusal } from "../../refusal.ts";
import { ownProjectOf, projectOf } from "../gate/access.ts";
import { forAnyone, forMembers, personOf } from "../gate/gate.ts";
import type { Lab } from "../lab.ts";
import { lessonOf } from "../views.ts";

const noLesson = "This project is not the work of a lesson that is set.";

export function learningRoutes(app: FastifyInstance, lab: Lab): void {
  const { gradebook } = lab;

  app.get("/api/lab/projects/:project", forAnyone, async (request): Promise<ProjectInLab> => {
    const { project, owner, access } = projectOf(lab, request);
    const { name, ownerId } = project;
    // A link shows the work, and nothing of whose it is or how they did.
    if (access === "link") return { name, access };
    const whose =
      access === "owner"
        ? { shares: lab.projects.sharesOf(project.id) }
        : { student: { name: owner.name, classId: owner.classId ?? "" } };
    const lesson = (await lessonOf(lab, owner, project.lesson))?.view;
    if (!lesson) return { name, access, ...whose };
    const progress = gradebook.progressOf(ownerId).get(lesson.id);
    const whole = gradebook.latestGrade({ ownerId, lesson: lesson.id });
    const grade = whole && (personOf(request).classId === null ? whole : forStudent(whole));
    return { name, access, ...whose, lesson, progress, grade };
  });

  app.put("/api/lab/projects/:project/progress", forMembers, (request, reply) => {
    const { ownerId, lesson } = ownProjectOf(lab, request);
    const { step, hintsSeen } = progressRequest.parse(request.body);
    if (lesson === null) throw new Refusal(422, noLesson);
    gradebook.noteReading({ ownerId, lesson }, step, hintsSeen);
    lab.tellTeacherOf(ownerId);
    return reply.code(204).send();
  });

  app.post("/api/lab/projects/:project/grade", forMembers, async (request, reply) => {
    const { project, owner, access } = projectOf(lab, request);
    if (access === "link") throw new Refusal(403, "A link does not let you grade.");
    const asker = personOf(request);
    const lesson = await lessonOf(lab, owner, project.lesson);
    if (!lesson) throw new Refusal(422, noLesson);
    const saved = await (await ProjectFolder.open(lab.workspace.folderOf(project))).read();

    return sendJsonLines<GradeEvent>(reply, async (onEvent, signal) => {
      try {
        const whole = await gradeWork({
          lesson,
          files: new Map(saved.files.map(({ path, text }) => [path, text])),
          builder: lab.settings.builder,
          tenant: asker.id,
          signal,
          onProgress: (progress) => onEvent({ type: "progress", ...progress }),
        });
        const work = { ownerId: owner.id, lesson: lesson.view.id };
        gradebook.record(work, whole, lesson.revision, access === "owner");
        lab.tellTeacherOf(owner.id);
        const progress = gradebook.progressOf(owner.id).get(work.lesson);
        const grade = asker.classId === null ? whole : forStudent(whole);
        if (progress) onEvent({ type: "graded", grade, progress });
      } catch (error) {
        if (error instanceof Refusal) {
          return onEvent({ type: "failed", diagnostics: [], message: error.message });
        }
        // Its text may quote a hidden check, so it goes to the log alone.
        if (!signal.aborted) request.log.error(`Grading ${lesson.view.id}: ${error}`);
        const message = "The server failed to grade this. It does not count as an attempt.";
        onEvent({ type: "failed", diagnostics: [], message });
      }
    });
  });
}
