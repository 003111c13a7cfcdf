// A teacher's classes, students and lessons.

import {
  type ClassCard,
  classChange,
  newClassRequest,
  type OfferedLesson,
  type ReturnCode,
  studentChange,
} from "@ambience/studio-api";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { acceptBytes, bytesOf } from "../../http/bytes.ts";
import { sendOrHangUp } from "../../http/sockets.ts";
import { Refusal } from "../../refusal.ts";
import { lessonCard } from "../catalogue.ts";
import { classOf, studentOf } from "../gate/access.ts";
import { forTeachers, personOf } from "../gate/gate.ts";
import { gradesCsv } from "../grades-csv.ts";
import type { Lab } from "../lab.ts";
import { classCard, newClassCode } from "../store/classes.ts";
import { classView } from "../views.ts";

/** Changes within this are sent as one. */
const gatheringMillis = 250;

export function classRoutes(app: FastifyInstance, lab: Lab): void {
  const { classes, catalogue } = lab;

  app.get("/api/lab/classes", forTeachers, (request) =>
    classes.of(personOf(request).id).map(classCard),
  );

  app.post("/api/lab/classes", forTeachers, async (request): Promise<ClassCard> => {
    const { name } = newClassRequest.parse(request.body);
    const { id } = personOf(request);
    const lessons = [...(await catalogue.offeredTo(id)).keys()];
    const most = lab.settings.limits.classesPerTeacher;
    if (classes.of(id).length >= most) throw new Refusal(413, `You may have ${most} classes.`);
    return classCard(classes.add(id, name, lessons));
  });

  app.get("/api/lab/classes/:class", forTeachers, (request) =>
    classView(lab, classOf(lab, request)),
  );

  app.patch("/api/lab/classes/:class", forTeachers, async (request): Promise<ClassCard> => {
    const offered = await catalogue.offeredTo(personOf(request).id);
    const before = classOf(lab, request);
    const { newCode, lessons = before.lessons, ...change } = classChange.parse(request.body);
    const unknown = lessons.find((id) => !offered.has(id) && !before.lessons.includes(id));
    if (unknown !== undefined) {
      throw new Refusal(422, `There is no lesson ${JSON.stringify(unknown)}.`);
    }
    const code = newCode ? newClassCode() : before.code;
    const after = { ...before, ...change, code, lessons: [...new Set(lessons)] };
    classes.update(after);
    lab.tellClassChanged(after.id);
    return classCard(after);
  });

  app.delete("/api/lab/classes/:class", forTeachers, async (request, reply) => {
    const { id, students } = classOf(lab, request);
    if (students > 0) throw new Refusal(422, "This class has students. Remove them first.");
    classes.remove(id);
    await lab.meshes.remove(id);
    lab.tellClassChanged(id);
    return reply.code(204).send();
  });

  app.get("/api/lab/classes/:class/grades.csv", forTeachers, async (request, reply) => {
    const csv = gradesCsv(await classView(lab, classOf(lab, request)));
    reply.header("content-disposition", 'attachment; filename="grades.csv"');
    return reply.type("text/csv; charset=utf-8").send(csv);
  });

  const following = {
    ...forTeachers,
    websocket: true as const,
    preHandler: async (request: FastifyRequest) => void classOf(lab, request),
  };
  app.get("/api/lab/classes/:class/changes", following, (socket, request) => {
    const { id } = classOf(lab, request);
    let gathering: NodeJS.Timeout | undefined;
    const send = async () => {
      gathering = undefined;
      const group = classes.find(id);
      if (group) sendOrHangUp(socket, await classView(lab, group));
      else socket.close();
    };
    const sendIn = (millis: number) => {
      gathering ??= setTimeout(() => send().catch(() => socket.terminate()), millis);
    };
    const listener = (changed: string) => changed === id && sendIn(gatheringMillis);
    lab.classListeners.add(listener);
    socket.on("close", () => {
      lab.classListeners.delete(listener);
      clearTimeout(gathering);
    });
    sendIn(0);
  });
}

export function studentRoutes(app: FastifyInstance, lab: Lab): void {
  app.patch("/api/lab/students/:student", forTeachers, (request, reply) => {
    const { id } = studentOf(lab, request);
    lab.people.rename(id, studentChange.parse(request.body).name);
    lab.tellTeacherOf(id);
    return reply.code(204).send();
  });

  app.post("/api/lab/students/:student/reset", forTeachers, (request): ReturnCode => {
    return { returnCode: lab.resetAccess(studentOf(lab, request)) };
  });

  app.delete("/api/lab/students/:student", forTeachers, async (request, reply) => {
    await lab.removeStudent(studentOf(lab, request));
    return reply.code(204).send();
  });
}

export async function lessonRoutes(app: FastifyInstance, { lab }: { lab: Lab }): Promise<void> {
  type OfLesson = { Params: { id: string } };
  const { catalogue } = lab;
  const tellClasses = (teacherId: string) => {
    for (const { id } of lab.classes.of(teacherId)) lab.tellClassChanged(id);
  };
  acceptBytes(app, lab.settings.limits.zipBytes);

  app.get("/api/lab/lessons", forTeachers, async (request): Promise<OfferedLesson[]> => {
    const { id } = personOf(request);
    const [offered, own] = await Promise.all([catalogue.offeredTo(id), catalogue.ownedBy(id)]);
    return [...offered].map(([name, lesson]) => ({ ...lessonCard(lesson), isOwn: own.has(name) }));
  });

  app.put<OfLesson>("/api/lab/lessons/:id", forTeachers, async (request) => {
    const { id } = personOf(request);
    const lesson = await catalogue.upload(id, request.params.id, bytesOf(request));
    tellClasses(id);
    return { ...lessonCard(lesson), isOwn: true } satisfies OfferedLesson;
  });

  app.delete<OfLesson>("/api/lab/lessons/:id", forTeachers, async (request, reply) => {
    const { id } = personOf(request);
    await catalogue.remove(id, request.params.id);
    tellClasses(id);
    return reply.code(204).send();
  });
}
