import {
  claimRequest,
  joinClassRequest,
  type Me,
  type ReturnCode,
  returnRequest,
} from "@ambience/studio-api";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { Refusal } from "../../refusal.ts";
import { sessionOf, setSession } from "../gate/cookie.ts";
import { clientOf, forAnyone, forMembers, personOf } from "../gate/gate.ts";
import type { Lab } from "../lab.ts";
import type { Person } from "../store/people.ts";

const wrongClassCode = "No open class has that code. Check it, or ask your teacher.";
const wrongReturnCode =
  "That is nobody's return code. Check it, or ask your teacher for a new one.";
const wrongLink = "This link has been used, or is too old. `ambience lab link` prints another.";

export function enteringRoutes(app: FastifyInstance, lab: Lab): void {
  const { people, sessions, classes, rates, db } = lab;

  function signOut(request: FastifyRequest): void {
    const ended = sessionOf(request);
    if (ended === undefined) return;
    sessions.end(ended);
    lab.connections.cut(({ session }) => session === ended);
  }

  function signIn(reply: FastifyReply, person: Person): void {
    signOut(reply.request);
    setSession(reply, sessions.begin(person.id));
  }

  app.get("/api/lab/me", forAnyone, ({ person }): Me => {
    if (!person) return { role: "visitor" };
    const { name, classId } = person;
    const className = classes.find(classId)?.name;
    if (className) return { role: "student", name, className };
    return { role: "teacher", name, address: lab.address };
  });

  app.post("/api/lab/join", forAnyone, (request, reply): ReturnCode => {
    const { classCode, name } = joinClassRequest.parse(request.body);
    const openClass = () => [classes.withCode(classCode)].find((found) => found?.isOpen);
    const { id, students } = rates.guess(clientOf(request), openClass, wrongClassCode);
    const most = lab.settings.limits.studentsPerClass;
    if (students >= most) throw new Refusal(403, `This class is full: it has ${most} students.`);
    return db.transaction(() => {
      const { person, returnCode } = people.add(name, id);
      signIn(reply, person);
      lab.tellClassChanged(id);
      return { returnCode };
    });
  });

  app.post("/api/lab/claim", forAnyone, (request, reply): ReturnCode => {
    const { secret, name } = claimRequest.parse(request.body);
    return db.transaction(() => {
      const link = rates.guess(clientOf(request), () => sessions.useTeacherLink(secret), wrongLink);
      const known = people.find(link.personId ?? "");
      const { person, returnCode } = known
        ? { person: known, returnCode: lab.resetAccess(known) }
        : people.add(name, null);
      people.rename(person.id, name);
      signIn(reply, person);
      return { returnCode };
    });
  });

  app.post("/api/lab/return", forAnyone, (request, reply) => {
    const { returnCode } = returnRequest.parse(request.body);
    const holder = () => people.withReturnCode(returnCode);
    signIn(reply, rates.guess(clientOf(request), holder, wrongReturnCode));
    return reply.code(204).send();
  });

  app.post("/api/lab/leave", forAnyone, (request, reply) => {
    signOut(request);
    setSession(reply, undefined);
    return reply.code(204).send();
  });

  app.post("/api/lab/return-code", forMembers, (request): ReturnCode => {
    return { returnCode: people.replaceReturnCode(personOf(request)) };
  });
}
