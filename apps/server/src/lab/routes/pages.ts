import fastifyStatic from "@fastify/static";
import type { FastifyInstance } from "fastify";
import { staticOptions } from "../../http/page.ts";
import { addSchemaRoute } from "../../http/schemas.ts";
import { Refusal } from "../../refusal.ts";
import { projectOf } from "../gate/access.ts";
import { forAnyone, forFiles } from "../gate/gate.ts";
import type { Lab } from "../lab.ts";

export async function pageRoutes(
  app: FastifyInstance,
  { lab, root }: { lab: Lab; root: string },
): Promise<void> {
  await app.register(fastifyStatic, { ...staticOptions(root), serve: false, preCompressed: true });

  for (const path of ["/", "/home"]) {
    app.get(path, forFiles, ({ url }, reply) => reply.redirect(url.replace(/^[^?]*/, "/lab")));
  }
  app.get("/lab", forFiles, (_request, reply) => reply.sendFile("index.html"));

  app.get("/icon.svg", forFiles, (_request, reply) => reply.sendFile("icon.svg"));
  app.get<{ Params: { file: string } }>("/assets/:file", forFiles, ({ params }, reply) =>
    reply.sendFile(`assets/${params.file}`),
  );
  addSchemaRoute(app, forFiles);

  app.get<{ Params: { project: string } }>("/projects/:project", forFiles, ({ params }, reply) =>
    reply.redirect(`/projects/${encodeURIComponent(params.project)}/`),
  );
  app.get("/projects/:project/", forAnyone, (request, reply) => {
    try {
      projectOf(lab, request);
    } catch (error) {
      if (error instanceof Refusal) return reply.redirect("/lab?missing");
      throw error;
    }
    return reply.sendFile("index.html");
  });
}
