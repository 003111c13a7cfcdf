import { on, once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ProjectSnapshot, SaveRequest } from "@ambience/studio-api";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { scratchFolder } from "../../../../packages/live-cluster/test/support/greenhouse.ts";
import { startServer } from "../../src/index.ts";

/** A real server on a free port, with a page of one line, and a client for it. */
export async function serve(directory: string) {
  const pageDirectory = join(await scratchFolder(), "page");
  await mkdir(pageDirectory);
  await writeFile(join(pageDirectory, "index.html"), "the page");
  const projectsDirectory = join(await scratchFolder(), "projects");
  const { url, close } = await startServer({
    directory,
    projectsDirectory,
    pageDirectory,
    port: 0,
    hubListener: { port: 0 },
  });
  onTestFinished(close);

  const get = (path: string) => fetch(new URL(path, url));
  const send = (method: string, path: string, body: unknown, signal?: AbortSignal) => {
    const headers = { "content-type": "application/json" };
    return fetch(new URL(path, url), { method, headers, body: JSON.stringify(body), signal });
  };
  const sendBytes = (method: string, path: string, bytes: Uint8Array) => {
    const headers = { "content-type": "application/octet-stream" };
    return fetch(new URL(path, url), { method, headers, body: new Uint8Array(bytes) });
  };
  const project = async (): Promise<ProjectSnapshot> => (await get("/api/project")).json();

  async function file(path: string) {
    const found = (await project()).files.find((each) => each.path === path);
    if (!found) throw new Error(`The project has no ${path}.`);
    return found;
  }

  async function save(request: SaveRequest) {
    const response = await send("PUT", "/api/file", request);
    return { status: response.status, ...(await response.json()) };
  }

  async function connect<T>(path: string, headers: Record<string, string> = {}) {
    const socket = new WebSocket(new URL(path, url), { headers });
    const messages = on(socket, "message", { close: ["close"] });
    await once(socket, "open");
    /** Skips messages up to the first that is wanted. */
    async function next(isWanted: (message: T) => boolean = () => true): Promise<T> {
      for (let item = await messages.next(); !item.done; item = await messages.next()) {
        const message = JSON.parse(item.value[0]);
        if (isWanted(message)) return message;
      }
      throw new Error(`${path} closed.`);
    }
    return { socket, next };
  }

  return { url, projectsDirectory, close, get, send, sendBytes, project, file, save, connect };
}
