import type { Writable } from "node:stream";
import type { FastifyInstance } from "fastify";

/** Longer than a live cluster waits for its tab. */
const idleMillis = 10 * 60_000;

type BuildApp = () => Promise<FastifyInstance>;

interface OpenProject {
  app: Promise<FastifyInstance>;
  users: number;
  idle?: NodeJS.Timeout;
}

async function ready(app: FastifyInstance): Promise<FastifyInstance> {
  await app.ready();
  return app;
}

/** An app for each project that is in use. */
export class OpenProjects {
  readonly #open = new Map<string, OpenProject>();

  /** The project stays open at least until `user`, a response or a socket, closes. */
  use(key: string, user: Writable, build: BuildApp): Promise<FastifyInstance> {
    const project = this.#open.get(key) ?? this.#start(key, build);
    clearTimeout(project.idle);
    project.users++;
    const leave = () => {
      if (--project.users > 0 || this.#open.get(key) !== project) return;
      project.idle = setTimeout(() => void this.close(key), idleMillis);
    };
    // It may have hung up while its project was being looked for.
    if (user.closed) leave();
    else user.once("close", leave);
    return project.app;
  }

  async close(key: string): Promise<void> {
    const project = this.#open.get(key);
    this.#open.delete(key);
    clearTimeout(project?.idle);
    await project?.app.then(
      (app) => app.close(),
      () => {},
    );
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#open.keys()].map((key) => this.close(key)));
  }

  #start(key: string, build: BuildApp): OpenProject {
    const project = { app: build().then(ready), users: 0 };
    this.#open.set(key, project);
    // It may have been closed meanwhile, and opened again.
    project.app.catch(() => this.#open.get(key) === project && this.#open.delete(key));
    return project;
  }
}
