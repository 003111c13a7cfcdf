import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ProjectSnapshot, SaveRequest } from "@ambience/studio-api";
import { onTestFinished } from "vitest";
import { scratchFolder } from "../../../../packages/live-cluster/test/support/greenhouse.ts";
import { startServer } from "../../src/index.ts";
import { connectTo } from "./socket.ts";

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

  const connect = <T>(path: string, headers: Record<string, string> = {}) =>
    connectTo<T>(new URL(path, url), headers);

  return { url, projectsDirectory, close, get, send, sendBytes, project, file, save, connect };
}
