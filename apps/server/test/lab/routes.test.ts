// Every route that the lab has, asked by everyone who should be refused.

import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newTeacherLink } from "../../src/lab/index.ts";
import { Client, claim, openLab, type TestLab } from "./support.ts";

type Asker = "visitor" | "classmate" | "outsider" | "otherTeacher" | "teacher" | "owner";
type Refusals = Partial<Record<Asker, number>>;

const everyone: Refusals = {};
const members: Refusals = { visitor: 401 };
const students: Refusals = { visitor: 401, teacher: 403, otherTeacher: 403 };
const teachers: Refusals = { visitor: 401, owner: 403, classmate: 403, outsider: 403 };
const itsTeacher: Refusals = { ...teachers, otherTeacher: 404 };
const readers: Refusals = { visitor: 401, classmate: 404, outsider: 404, otherTeacher: 404 };
const itsOwner: Refusals = { ...readers, teacher: 403 };
/** A reader's app does not have these at all. */
const ownersApp: Refusals = { ...readers, teacher: 404 };
const sentAway: Refusals = { visitor: 302, classmate: 302, outsider: 302, otherTeacher: 302 };

const labRoutes: Record<string, Refusals> = {
  "GET /": everyone,
  "GET /home": everyone,
  "GET /lab": everyone,
  "GET /icon.svg": everyone,
  "GET /assets/:file": everyone,
  "GET /schemas/:file": everyone,
  "GET /projects/:project": everyone,
  "GET /projects/:project/": sentAway,
  "GET /api/health": everyone,
  "GET /api/lab/me": everyone,
  "POST /api/lab/join": everyone,
  "POST /api/lab/claim": everyone,
  "POST /api/lab/return": everyone,
  "POST /api/lab/leave": everyone,
  "POST /api/lab/return-code": members,
  "GET /api/lab/desk": members,
  "POST /api/lab/projects": members,
  "POST /api/lab/zips/:name": members,
  "POST /api/lab/lessons/:id/start": members,
  "GET /api/lab/projects/:project": readers,
  "POST /api/lab/projects/:project/forks": readers,
  "POST /api/lab/projects/:project/grade": readers,
  "PUT /api/lab/projects/:project/progress": itsOwner,
  "POST /api/lab/projects/:project/shares": itsOwner,
  "DELETE /api/lab/projects/:project": itsOwner,
  "DELETE /api/lab/shares/:id": { ...readers, teacher: 404 },
  "GET /api/lab/classes": teachers,
  "POST /api/lab/classes": teachers,
  "GET /api/lab/lessons": teachers,
  "PUT /api/lab/lessons/:id": teachers,
  "DELETE /api/lab/lessons/:id": itsTeacher,
  "GET /api/lab/classes/:class": itsTeacher,
  "PATCH /api/lab/classes/:class": itsTeacher,
  "DELETE /api/lab/classes/:class": itsTeacher,
  "GET /api/lab/classes/:class/grades.csv": itsTeacher,
  "SOCKET /api/lab/classes/:class/changes": itsTeacher,
  "PATCH /api/lab/students/:student": itsTeacher,
  "POST /api/lab/students/:student/reset": itsTeacher,
  "DELETE /api/lab/students/:student": itsTeacher,
  "GET /api/lab/classes/:class/mesh": itsTeacher,
  "PUT /api/lab/classes/:class/mesh": itsTeacher,
  "POST /api/lab/classes/:class/mesh/stop": itsTeacher,
  "DELETE /api/lab/classes/:class/mesh": itsTeacher,
  "DELETE /api/lab/classes/:class/mesh/seats/:node": itsTeacher,
  "GET /api/lab/mesh": students,
  "POST /api/lab/mesh/seat": students,
  "DELETE /api/lab/mesh/seat": students,
};

/** The studio's own, under `/projects/:project`. */
const projectRoutes: Record<string, Refusals> = {
  "GET /api/project": readers,
  "SOCKET /api/changes": readers,
  "GET /api/assets/*": readers,
  "GET /api/export": readers,
  "POST /api/builds": readers,
  "GET /api/images/:name": readers,
  "GET /api/generated/sim": readers,
  "GET /api/generated/real": readers,
  "PUT /api/file": ownersApp,
  "PUT /api/assets/*": ownersApp,
  "POST /api/asset-moves": ownersApp,
  "GET /api/history": ownersApp,
  "POST /api/history": ownersApp,
  "GET /api/history/:id": ownersApp,
  "POST /api/history/:id/restore": ownersApp,
  "SOCKET /api/live": ownersApp,
  "SOCKET /api/language": ownersApp,
  "POST /api/tokens": ownersApp,
  "POST /api/tokens/check": ownersApp,
  "POST /api/tokens/revoke": ownersApp,
};

const allRoutes = [
  ...Object.entries(labRoutes),
  ...Object.entries(projectRoutes).map(
    ([route, refusals]) => [route.replace(" ", " /projects/:project"), refusals] as const,
  ),
];

/** Of each app, in the order of their making. */
const registered: Set<string>[] = [];
function noteRoutes({ fastify }) {
  const routes = new Set<string>();
  registered.push(routes);
  fastify.addHook("onRoute", ({ method, url, websocket }) => {
    if (method !== "HEAD" && !Array.isArray(method)) {
      routes.add(`${websocket ? "SOCKET" : method} ${url}`);
    }
  });
}

let lab: TestLab;
let askers: Record<Asker, Client>;
let ids: Record<string, string>;

beforeAll(async () => {
  subscribe("fastify.initialization", noteRoutes);
  lab = await openLab();
  const otherTeacher = await claim(lab.url, await newTeacherLink(lab.directory, undefined));
  const { code } = await otherTeacher.ask("POST", "classes", { name: "Other" });
  const owner = await lab.student("Owner");
  askers = {
    visitor: new Client(lab.url),
    classmate: await lab.student("Classmate"),
    outsider: await lab.student("Outsider", code),
    otherTeacher,
    teacher: lab.teacher,
    owner,
  };
  const { id: project } = await owner.ask("POST", "lessons/01-first-service/start");
  await owner.ask("PUT", `/projects/${project}/api/assets/data/a.txt`, Uint8Array.of(1));
  const share = await owner.ask("POST", `projects/${project}/shares`);
  ids = { project, class: lab.group.id, student: owner.id, id: share.id };
});
afterAll(() => {
  unsubscribe("fastify.initialization", noteRoutes);
  return lab.close();
});

async function answerTo(client: Client, route: string, names = ids, headers = {}) {
  const [method, pattern] = route.split(" ");
  const path = pattern.replace("*", "data/a.txt").replace(/:(\w+)/g, (_, key) => names[key] ?? "x");
  if (method === "SOCKET") {
    return client.connect(path, headers).then(
      ({ socket }) => {
        socket.terminate();
        return { status: 101, text: "" };
      },
      ({ message }) => ({ status: Number(/\d+$/.exec(message)?.[0]), text: "" }),
    );
  }
  const response = await client.send(method, path, method === "GET" ? undefined : {}, { headers });
  return { status: response.status, text: await response.text() };
}

test("these tables have every route, and a reader's app has only those that read", async () => {
  const [ofLab, ofOwner] = registered;
  expect([...ofLab].sort()).toEqual(Object.keys(labRoutes).sort());
  expect([...ofOwner].sort()).toEqual(Object.keys(projectRoutes).sort());
  await askers.visitor.snapshot(ids.id);
  const reading = Object.keys(projectRoutes).filter((route) => projectRoutes[route] === readers);
  expect([...registered[2]].sort()).toEqual(reading.sort());
});

test.each(allRoutes.filter(([, refusals]) => refusals !== everyone))(
  "%s refuses the wrong user",
  async (route, refusals) => {
    const nobodys = { project: "0", class: "0", student: "0", id: "0" };
    for (const [asker, status] of Object.entries(refusals)) {
      const answer = await answerTo(askers[asker], route);
      expect(answer.status, asker).toBe(status);
      // A stranger cannot tell whether the thing exists.
      if (asker !== "teacher") {
        expect(await answerTo(askers[asker], route, nobodys), asker).toEqual(answer);
      }
    }
  },
);

test.each(allRoutes)("%s refuses another site's page", async (route) => {
  for (const client of [askers.owner, askers.teacher]) {
    const { status } = await answerTo(client, route, ids, { origin: "http://other.example" });
    expect(status).toBe(403);
  }
});

test("a share's link reaches nothing that is the owner's alone, even for the owner", async () => {
  const owners = allRoutes.filter(
    ([, refusals]) => refusals === itsOwner || refusals === ownersApp,
  );
  for (const route of [...owners.map(([name]) => name), "POST /api/lab/projects/:project/grade"]) {
    for (const client of [askers.classmate, askers.owner]) {
      const { status } = await answerTo(client, route, { project: ids.id });
      expect(status, route).toBe(route.includes("/lab/") ? 403 : 404);
    }
  }
});

test("after all that, the right users still read everything, and nothing has changed", async () => {
  const isReading = ([route, refusals]) =>
    /^(GET|SOCKET)/.test(route) && refusals !== everyone && !/:(name|id)|live/.test(route);
  for (const [route, refusals] of allRoutes.filter(isReading)) {
    const { status } = await answerTo(refusals.owner ? askers.teacher : askers.owner, route);
    expect(status, route).toBe(route.startsWith("GET") ? 200 : 101);
  }
  expect(await askers.owner.ask("GET", `projects/${ids.project}`)).toMatchObject({
    shares: [{ id: ids.id }],
    progress: { attempts: 0 },
  });
});

test.each(["..%2F..%2Fdata%2Flab.sqlite", "%2e%2e%2findex.html%00", "..%5C..%5Cdata"])(
  "the page's files do not include %s",
  async (name) => {
    const { status } = await askers.owner.send("GET", `/assets/${name}`);
    expect([400, 403, 404]).toContain(status);
  },
);
