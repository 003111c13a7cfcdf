// The page's end of `/api/language`. It connects at the first question, and again after a loss.

import type { ProjectFiles } from "@ambience/manifest-model";
import type {
  LanguageAnswers,
  LanguageEvent,
  LanguageQuestion,
  LanguageRequest,
  LanguageStatus,
} from "@ambience/studio-api";
import { create } from "zustand";
import { changedPaths, isReadOnly, sync, useProject } from "../../project/project.ts";
import { openSocket, unreachable } from "../../server.ts";

const reconnectMillis = 2000;
/** A refusal would most likely be repeated. */
const afterRefusalMillis = 30_000;

interface LanguageState {
  status: LanguageStatus | { state: "offline"; message: string };
  /** Grows whenever a question that went unanswered is worth asking again. */
  attempt: number;
}

export const useLanguage = create<LanguageState>(() => ({ status: { state: "idle" }, attempt: 0 }));

/** Null if the server has none, and undefined if the server could not be asked. */
export type Reply<Kind extends keyof LanguageAnswers> = LanguageAnswers[Kind] | null | undefined;

class Connection {
  readonly #socket = openSocket("/api/language");
  readonly #opened = new Promise((resolve) => this.#socket.addEventListener("open", resolve));
  readonly #waiting = new Map<number, (answer?: unknown) => void>();
  #told: { sources: ProjectFiles; deployment: string } = { sources: new Map(), deployment: "" };
  #lastId = 0;
  #refusal: string | undefined;

  constructor(onLoss: (refusal: string | undefined) => void) {
    this.#socket.onopen = () => useLanguage.setState({ status: { state: "idle" } });
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => {
      onLoss(this.#refusal);
      for (const resolve of this.#waiting.values()) resolve();
    };
  }

  ask(question: LanguageQuestion): Promise<unknown> {
    this.#tellChanges();
    const id = ++this.#lastId;
    this.send({ type: "ask", id, question });
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  send(request: LanguageRequest): void {
    void this.#opened.then(() => {
      if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
    });
  }

  #tellChanges(): void {
    const { sources, deployment } = useProject.getState();
    if (deployment !== this.#told.deployment) this.send({ type: "deployment", path: deployment });
    for (const path of changedPaths(this.#told.sources, sources)) {
      this.send({ type: "file", path, text: sources.get(path) ?? null });
    }
    this.#told = { sources, deployment };
  }

  #receive(event: LanguageEvent): void {
    if (event.type === "answer") {
      this.#waiting.get(event.id)?.(event.answer);
      this.#waiting.delete(event.id);
    } else if (event.type === "status") {
      useLanguage.setState({ status: event.status });
      if ("retryMillis" in event.status) retryAfter(event.status.retryMillis);
    } else this.#refusal = event.message;
  }
}

/** "lost" until it is time to try again. */
let connection: Connection | "lost" | undefined;
let retry: ReturnType<typeof setTimeout> | undefined;

function retryAfter(millis: number): void {
  clearTimeout(retry);
  retry = setTimeout(() => {
    if (connection === "lost") connection = undefined;
    useLanguage.setState(({ attempt }) => ({ attempt: attempt + 1 }));
  }, millis);
}

function onLoss(refusal: string | undefined): void {
  connection = "lost";
  const message = refusal ?? sync.store.getState().refusal ?? unreachable;
  useLanguage.setState({ status: { state: "offline", message } });
  retryAfter(refusal ? afterRefusalMillis : reconnectMillis);
}

/** About the text as it is now, saved or not. */
export async function askLanguage<Q extends LanguageQuestion>(
  question: Q,
): Promise<Reply<Q["kind"]>> {
  if (isReadOnly()) return undefined;
  connection ??= new Connection(onLoss);
  return connection === "lost" ? undefined : (connection.ask(question) as Promise<never>);
}

export function restartClangd(): void {
  if (connection instanceof Connection) connection.send({ type: "restart" });
  retryAfter(0);
}
