import { createServer } from "node:https";
import type { FastifyInstance } from "fastify";
import { addGuards } from "../http/guards.ts";
import { plainApp } from "../http/plain-app.ts";
import { addGate, forFiles } from "./gate/gate.ts";
import { objectionTo } from "./gate/origin.ts";
import type { Lab } from "./lab.ts";
import { meshRoutes } from "./mesh/routes.ts";
import { deskRoutes } from "./routes/desk.ts";
import { enteringRoutes } from "./routes/entering.ts";
import { learningRoutes } from "./routes/learning.ts";
import { pageRoutes } from "./routes/pages.ts";
import { projectRoutes } from "./routes/project-routes.ts";
import { classRoutes, lessonRoutes, studentRoutes } from "./routes/teaching.ts";

export interface LabAppOptions {
  pageDirectory: string;
  tls: { cert: string; key: string } | undefined;
  /** Then a client's address is the last of `X-Forwarded-For`. */
  isBehindProxy: boolean;
}

/** But for a zip. A project's own routes have their own limits. */
const maxBodyBytes = 64 << 10;
const requestMillis = 5 * 60_000;
/** After this much silence, the system asks whether a tab's computer is still there. */
const probeMillis = 30_000;

export async function buildLabApp(lab: Lab, options: LabAppOptions): Promise<FastifyInstance> {
  const { tls, pageDirectory, isBehindProxy } = options;
  const app = await plainApp({
    bodyLimit: maxBodyBytes,
    requestTimeout: requestMillis,
    trustProxy: (_address, hop) => isBehindProxy && hop === 0,
    // Fastify applies none of its time limits to a server that it is given.
    ...(tls && {
      serverFactory: (handler) => createServer({ ...tls, requestTimeout: requestMillis }, handler),
    }),
  });
  app.server.on("connection", (socket) => socket.setKeepAlive(true, probeMillis));
  addGuards(app, (headers) => objectionTo(headers, lab.settings.publicUrl));
  addGate(app, lab);

  // It reads the database, so that a lab which has lost its disk is not called healthy.
  app.get("/api/health", forFiles, () => ({ hasTeacher: lab.people.inClass(null).length > 0 }));
  app.register(pageRoutes, { lab, root: pageDirectory });
  app.register(lessonRoutes, { lab });
  enteringRoutes(app, lab);
  deskRoutes(app, lab);
  learningRoutes(app, lab);
  classRoutes(app, lab);
  studentRoutes(app, lab);
  meshRoutes(app, lab);
  projectRoutes(app, lab);
  return app;
}
