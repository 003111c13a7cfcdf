import { maxZipBytes, newProjectRequest, projectName } from "@ambience/studio-api";
import type { FastifyInstance } from "fastify";
import type { Home } from "../home/home.ts";
import type { OpenProjects } from "../home/open-projects.ts";
import { acceptBytes, bytesOf } from "../http/bytes.ts";
import type { Hubs } from "../hub/hubs.ts";

type Named = { Params: { name: string } };

export async function homeRoutes(
  app: FastifyInstance,
  { home, projects, hubs }: { home: Home; projects: OpenProjects; hubs: Hubs },
): Promise<void> {
  acceptBytes(app, maxZipBytes);

  app.get("/api/home", () => home.list());

  app.post("/api/projects", (request) => {
    const { name, example } = newProjectRequest.parse(request.body);
    return home.create(name, example);
  });

  app.post<Named>("/api/projects/:name/zip", (request) =>
    home.import(projectName.parse(request.params.name), bytesOf(request)),
  );

  app.delete<Named>("/api/projects/:name", async ({ params }, reply) => {
    await home.remove(params.name, async (root) => {
      await projects.close(root);
      await hubs.close(root);
    });
    return reply.code(204).send();
  });

  // An open project's pages never come here: its own app serves them.
  app.get<Named>("/projects/:name/", ({ params }, reply) =>
    reply.redirect(`/home?${new URLSearchParams({ missing: params.name })}`),
  );
  app.get<Named>("/projects/:name", ({ params }, reply) =>
    reply.redirect(`/projects/${encodeURIComponent(params.name)}/`),
  );
}
