// The page's side of the routes in @ambience/studio-api.

import type {
  BuildEvent,
  BuildRequest,
  Failure,
  FileChange,
  ProjectSnapshot,
  SaveRequest,
  SaveResult,
} from "@ambience/studio-api";
import { Refusal, SignedOut } from "./documents/sync.ts";

export const unreachable = "The studio's server cannot be reached.";
export const reconnectDelay = 1000;

/**
 * A project's routes lie under the same prefix as its page. Scripts lie outside it, so that all projects
 * share the browser's cache, and a worker that asks the server is given the prefix as its name.
 */
export function addressOf(route: string): string {
  const path = "document" in globalThis ? location.pathname : self.name;
  return (/^\/projects\/[^/]+/.exec(path)?.[0] ?? "") + route;
}

/** Rejects only if there is no answer at all. */
export function reach(address: string, init?: RequestInit): Promise<Response> {
  return fetch(address, init).catch(() => {
    throw new Error(unreachable);
  });
}

export async function errorOf(response: Response): Promise<Error> {
  // A proxy answers for a server that is down, and not in JSON.
  const failure: Failure | undefined = await response.json().catch(() => undefined);
  if (!failure) return new Error(unreachable);
  if (response.status === 401) return new SignedOut(failure.message);
  // Being told to slow down is no verdict on the request, which is worth sending again.
  return response.status === 429 ? new Error(failure.message) : new Refusal(failure.message);
}

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await reach(addressOf(path), init);
  if (response.ok || response.status === 409) return response;
  throw await errorOf(response);
}

export function json(method: string, body: unknown): RequestInit {
  return { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
}

export function bytes(method: string, body: Blob): RequestInit {
  return { method, headers: { "content-type": "application/octet-stream" }, body };
}

export function openSocket(path: string): WebSocket {
  return new WebSocket(new URL(addressOf(path), location.href.replace(/^http/, "ws")));
}

export async function fetchProject(): Promise<ProjectSnapshot> {
  return (await request("/api/project")).json();
}

export async function saveFile(save: SaveRequest): Promise<SaveResult> {
  return (await request("/api/file", json("PUT", save))).json();
}

export async function fetchImage(sha256: string): Promise<ArrayBuffer> {
  return (await request(`/api/images/${sha256}`)).arrayBuffer();
}

/** Follows the disk for good. `onGap` is called wherever changes may have been missed. */
export function watchFiles(onChange: (change: FileChange) => void, onGap: () => void): void {
  const socket = openSocket("/api/changes");
  socket.onopen = onGap;
  socket.onmessage = ({ data }) => onChange(JSON.parse(data));
  socket.onclose = () => {
    onGap();
    setTimeout(() => watchFiles(onChange, onGap), reconnectDelay);
  };
}

export type BuildProgress = Extract<BuildEvent, { type: "progress" }>;
export type BuildOutcome = Exclude<BuildEvent, BuildProgress>;

export async function build(
  what: BuildRequest,
  signal: AbortSignal,
  onProgress: (progress: BuildProgress) => void,
): Promise<BuildOutcome> {
  return outcomeOf(await request("/api/builds", { ...json("POST", what), signal }), onProgress);
}

/** Reads an event a line, up to the first that is more than progress. */
export async function outcomeOf<Outcome>(
  { body }: Response,
  onProgress: (progress: BuildProgress) => void,
): Promise<Outcome> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  const read = async () => (await reader?.read().catch(() => undefined))?.value;
  let rest = "";
  for (let chunk = await read(); chunk !== undefined; chunk = await read()) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      const event = JSON.parse(line);
      if (event.type !== "progress") return event;
      onProgress(event);
    }
  }
  throw new Error(unreachable);
}
