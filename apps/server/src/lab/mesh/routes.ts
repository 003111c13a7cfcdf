import { type MeshState, startMeshRequest, takeSeatRequest } from "@ambience/studio-api";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { Refusal } from "../../refusal.ts";
import { classOf } from "../gate/access.ts";
import { forMembers, forTeachers, personOf } from "../gate/gate.ts";
import type { Lab } from "../lab.ts";

type Change = (classId: string, request: FastifyRequest) => unknown;

export function meshRoutes(app: FastifyInstance, lab: Lab): void {
  const { meshes } = lab;

  /** Each route makes its change to one class's mesh, and answers how that then stands. */
  const answering =
    (classIdOf: (request: FastifyRequest) => string) =>
    (change?: Change) =>
    async (request: FastifyRequest): Promise<MeshState> => {
      const classId = classIdOf(request);
      await change?.(classId, request);
      return meshes.stateFor(personOf(request), classId);
    };
  const asTeacher = answering((request) => classOf(lab, request).id);
  // A student never names a class, and so can reach no other's mesh.
  const asStudent = answering((request) => {
    const { classId } = personOf(request);
    if (classId === null) {
      throw new Refusal(403, "Seats are for students. Your mesh is on its class's page.");
    }
    return classId;
  });

  const start: Change = (classId, request) => {
    const { project: id, seats } = startMeshRequest.parse(request.body);
    const project = lab.projects.find(id);
    if (project?.ownerId !== personOf(request).id) {
      throw new Refusal(404, "You have no such project.");
    }
    lab.rates.copy(project.ownerId);
    return meshes.start(classId, project, seats);
  };
  const free: Change = (classId, { params }) =>
    meshes.freeSeat(classId, ({ node }) => node === (params as { node: string }).node);
  const take: Change = (classId, request) => {
    const { node } = takeSeatRequest.parse(request.body ?? {});
    lab.rates.copy(personOf(request).id);
    return meshes.takeSeat(personOf(request), classId, node);
  };
  const leave: Change = (classId, request) =>
    meshes.freeSeat(classId, ({ personId }) => personId === personOf(request).id);

  const ofClass = "/api/lab/classes/:class/mesh";
  app.get(ofClass, forTeachers, asTeacher());
  app.put(ofClass, forTeachers, asTeacher(start));
  app.post(
    `${ofClass}/stop`,
    forTeachers,
    asTeacher((classId) => meshes.stop(classId)),
  );
  app.delete(
    ofClass,
    forTeachers,
    asTeacher((classId) => meshes.remove(classId)),
  );
  app.delete(`${ofClass}/seats/:node`, forTeachers, asTeacher(free));

  app.get("/api/lab/mesh", forMembers, asStudent());
  app.post("/api/lab/mesh/seat", forMembers, asStudent(take));
  app.delete("/api/lab/mesh/seat", forMembers, asStudent(leave));
}
