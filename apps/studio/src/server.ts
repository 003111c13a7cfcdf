// The page's side of the routes in @ambience/studio-api.

import { formatDiagnostic, isError } from "@ambience/lidl-lang";
import type {
  BuildEvent,
  BuildRequest,
  Failure,
  ProjectSnapshot,
  SaveRequest,
  SaveResult,
} from "@ambience/studio-api";
import { Refusal, SignedOut } from "./refusal.ts";

export const unreachable = "The studio's server cannot be reached.";
const reconnectDelay = 1000;

/**
 * A project's routes lie under the same prefix as its page. Scripts lie outside it, so that all projects
 * share the browser's cache, and a worker that asks the server is given the prefix as its name.
 */
export function addressOf(route: string): string {
  const path = "document" in globalThis ? location.pathname : self.name;
  return (/^\/projects\/[^/]+/.exec(path)?.[0] ?? "") + route;
}

/** Rejects only if there is no answer at all. */
function reach(address: string, init?: RequestInit): Promise<Response> {
  return fetch(address, init).catch(() => {
    throw new Error(unreachable);
  });
}

async function errorOf(response: Response): Promise<Error> {
  // A proxy answers for a server that is down, and not in JSON.
  const failure: Failure | undefined = await response.json().catch(() => undefined);
  if (!failure) return new Error(unreachable);
  if (response.status === 401) return new SignedOut(failure.message);
  // Being told to slow down is no verdict on the request, which is worth sending again.
  return response.status === 429 ? new Error(failure.message) : new Refusal(failure.message);
}

/** For an address that belongs to no project. */
export async function requestAt(address: string, init?: RequestInit): Promise<Response> {
  const response = await reach(address, init);
  if (!response.ok) throw await errorOf(response);
  return response;
}

export function request(route: string, init?: RequestInit): Promise<Response> {
  return requestAt(addressOf(route), init);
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

interface Follower<Message> {
  onOpen?(): void;
  onMessage(message: Message): void;
  onLoss(): void;
}

/** Listens to a route, and dials again after each loss, until the result is called. */
export function followSocket<Message>(path: string, follower: Follower<Message>): () => void {
  let socket: WebSocket;
  let redial: ReturnType<typeof setTimeout> | undefined;
  const dial = () => {
    socket = openSocket(path);
    socket.onopen = () => follower.onOpen?.();
    socket.onmessage = ({ data }) => follower.onMessage(JSON.parse(data));
    socket.onclose = () => {
      redial = setTimeout(dial, reconnectDelay);
      follower.onLoss();
    };
  };
  dial();
  return () => {
    clearTimeout(redial);
    socket.onclose = null;
    socket.close();
  };
}

export async function fetchProject(): Promise<ProjectSnapshot> {
  return (await request("/api/project")).json();
}

export async function saveFile(save: SaveRequest): Promise<SaveResult> {
  const response = await reach(addressOf("/api/file"), json("PUT", save));
  // A save that came too late is answered with what the file holds now.
  if (response.ok || response.status === 409) return response.json();
  throw await errorOf(response);
}

export async function fetchImage(sha256: string): Promise<ArrayBuffer> {
  return (await request(`/api/images/${sha256}`)).arrayBuffer();
}

export type BuildProgress = Extract<BuildEvent, { type: "progress" }>;
export type BuildOutcome = Exclude<BuildEvent, BuildProgress>;

export async function build(
  what: BuildRequest,
  onProgress: (progress: BuildProgress) => void,
  signal?: AbortSignal,
): Promise<BuildOutcome> {
  return outcomeOf(await request("/api/builds", { ...json("POST", what), signal }), onProgress);
}

export function failureOf({ message, diagnostics }: Extract<BuildOutcome, { type: "failed" }>) {
  const first = diagnostics.find(isError);
  return message ?? (first ? formatDiagnostic(first) : "The build failed.");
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
