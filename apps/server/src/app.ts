import { defaultDeployment } from "@ambience/manifest-model";
import type { FastifyInstance } from "fastify";
import { Builds } from "./builds/builds.ts";
import { History } from "./history/history.ts";
import { addGuards } from "./http/guards.ts";
import { page } from "./http/page.ts";
import { plainApp } from "./http/plain-app.ts";
import type { Hubs } from "./hub/hubs.ts";
import { Changes } from "./project/changes.ts";
import { ProjectFolder } from "./project/index.ts";
import { watchDisk } from "./project/watcher.ts";
import { buildRoutes } from "./routes/builds.ts";
import { editingRoutes } from "./routes/editing.ts";
import { fieldRoutes } from "./routes/field.ts";
import { historyRoutes } from "./routes/history.ts";
import { languageRoutes } from "./routes/language.ts";
import { liveRoutes } from "./routes/live.ts";
import { readingRoutes } from "./routes/reading.ts";
import { tokenRoutes } from "./routes/tokens.ts";
import type { Tenancy } from "./tenancy.ts";

export interface AppOptions {
  /** The project's folder. */
  directory: string;
  /** The manifest's file name, `deployment.yaml` by default. */
  deployment?: string;
  /** The runner's name. By default, the builder picks one. */
  runner?: string;
  /** The built studio. Without it, only the routes are served. */
  pageDirectory?: string;
  /** Without them, as in a lab, the project cannot be deployed to the field. */
  hubs?: Hubs;
}

/** The routes of one project. */
export async function buildApp(options: AppOptions, lab?: Tenancy): Promise<FastifyInstance> {
  const { runner, pageDirectory, hubs, deployment = defaultDeployment } = options;
  const folder = await ProjectFolder.open(options.directory, lab);
  const app = await plainApp();
  const report = (what: string) => (error: unknown) => app.log.error(`${what}: ${error}`);
  addGuards(app, lab?.objectionTo);
  if (pageDirectory !== undefined) app.register(page, { root: pageDirectory });

  const changes = new Changes(folder, lab?.listeners);
  // Only the lab writes its folders, and hundreds of them would use up the system's watches.
  if (!lab) {
    const onError = report("Edits made outside the studio may go unnoticed");
    app.addHook("onClose", await watchDisk(folder.root, changes, onError));
  }
  const builds = new Builds(folder, deployment, runner, lab);
  app.register(readingRoutes, { folder, deployment, changes, lab });
  app.register(buildRoutes, { builds });
  if (lab?.isReadOnly) return app;

  const history = new History(folder, report("No history is kept"), lab?.historyLimits);
  app.register(editingRoutes, { folder, history, changes });
  app.register(historyRoutes, { history, changes });
  app.register(liveRoutes, { builds, pageDirectory, venueFor: lab?.venueFor });
  app.register(tokenRoutes, { folder, deployment, tenant: lab?.tenant });
  app.register(languageRoutes, { runner, tenant: lab?.tenant });
  if (hubs) {
    await hubs.reachIfEnrolled(folder);
    app.register(fieldRoutes, { folder, hubs });
  }
  return app;
}
