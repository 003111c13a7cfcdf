import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { unescape as decode } from "node:querystring";
import type { Writable } from "node:stream";
import type { FastifyInstance } from "fastify";
import { type AppOptions, buildApp } from "./app.ts";
import { Home } from "./home/home.ts";
import { OpenProjects } from "./home/open-projects.ts";
import { objectionTo } from "./http/guards.ts";
import { listen } from "./http/listen.ts";
import type { ListenerWishes } from "./hub/agents/address.ts";
import { Hubs } from "./hub/hubs.ts";
import { ensurePageBuilt } from "./page-build.ts";
import { ProjectFolder } from "./project/index.ts";
import { homeRoutes } from "./routes/home.ts";

const defaultPort = 7420;
const host = "127.0.0.1";

export interface ServerOptions extends Omit<AppOptions, "hubs"> {
  /** Holds the user's other projects, each of which is served under `/projects/NAME/`. */
  projectsDirectory: string;
  /** 0 picks a free port. Left out, it is 7420, or a free one if that is taken. */
  port?: number;
  /** Where the hub of the project at `/` listens for its agents. */
  hubListener?: ListenerWishes;
  onProgress?: (message: string) => void;
}

export interface RunningServer {
  url: string;
  /** A project that has agents gets its hub at once. This is where it listens, or why it does not. */
  hubUrl?: string;
  hubFailure?: string;
  /** Also cancels builds and stops live clusters and hubs. */
  close(): Promise<void>;
}

/** Serves the studio on loopback. Unless given `pageDirectory`, it first builds the page if stale. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const pageDirectory = options.pageDirectory ?? (await ensurePageBuilt(options.onProgress));
  const { runner, hubListener } = options;
  const { root: firstRoot } = await ProjectFolder.open(options.directory);
  const hubs = new Hubs((root) => ({ runner, listener: root === firstRoot ? hubListener : {} }));
  const first = await buildApp({ ...options, pageDirectory, hubs });
  const home = new Home(options.projectsDirectory, firstRoot);
  const projects = new OpenProjects();
  await first.register(homeRoutes, { home, projects, hubs });
  await first.ready();

  /** Takes a project's prefix off the request. What is no project's goes to the first app. */
  async function appFor(request: IncomingMessage, user: Writable): Promise<FastifyInstance> {
    const [, name, rest] = /^\/projects\/([^/?]+)(\/.*)$/.exec(request.url ?? "") ?? [];
    if (name === undefined || objectionTo(request.headers)) return first;
    const root = await home.find(decode(name));
    if (root === undefined) return first;
    request.url = rest;
    if (root === firstRoot) return first;
    return projects.use(root, user, () =>
      buildApp({ directory: root, pageDirectory, runner, hubs }),
    );
  }

  const server = createServer((request, response) =>
    appFor(request, response).then(
      (app) => app.routing(request, response),
      () => response.destroy(),
    ),
  );
  server.on("upgrade", (request, socket: Socket, head) => {
    socket.on("error", () => socket.destroy());
    appFor(request, socket).then(
      (app) => app.server.emit("upgrade", request, socket, head),
      () => socket.destroy(),
    );
  });

  const close = async () => {
    server.close().closeAllConnections();
    await Promise.all([first.close(), projects.closeAll(), hubs.closeAll()]);
  };
  await listen(server, host, options.port, defaultPort).catch(async (error) => {
    await close();
    throw error;
  });
  const { port } = server.address() as AddressInfo;
  const [hubUrl, hubFailure] = [hubs.urlOf(firstRoot), hubs.failureOf(firstRoot)];
  return { url: `http://${host}:${port}/`, hubUrl, hubFailure, close };
}
