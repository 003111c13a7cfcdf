import { on, once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Position } from "@ambience/lidl-lang";
import type {
  LanguageAnswers,
  LanguageEvent,
  LanguageQuestion,
  LanguageRequest,
  LanguageStatus,
} from "@ambience/studio-api";
import fastifyWebsocket from "@fastify/websocket";
import Fastify from "fastify";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { type LanguageLimits, languageLimits } from "../../src/language/limits.ts";
import { Seats } from "../../src/language/seats.ts";
import { ProjectFolder } from "../../src/project/index.ts";
import { languageRoutes } from "../../src/routes/language.ts";

export const thermostat = "services/thermostat/thermostat.cpp";

/** The ids of the clangd processes that this test's server has started. */
export function clangds(): number[] {
  return readdirSync("/proc/self/task")
    .flatMap((task) => readFileSync(`/proc/self/task/${task}/children`, "utf8").match(/\d+/g) ?? [])
    .filter((id) => readFileSync(`/proc/${id}/comm`, "utf8").startsWith("clangd"))
    .map(Number);
}

/** The language route alone, on a free port. Answers a function that opens a tab on an example. */
export async function serveLanguage(
  changes: Partial<LanguageLimits> = {},
  runner = "direct",
  tenant?: string,
) {
  const limits = { ...languageLimits, ...changes };
  const app = Fastify();
  await app.register(fastifyWebsocket);
  await app.register(languageRoutes, {
    runner,
    tenant,
    limits,
    seats: new Seats(limits.processes),
  });
  const url = await app.listen({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => app.close());
  return async (example = "greenhouse") => {
    const directory = fileURLToPath(new URL(`../../../../examples/${example}`, import.meta.url));
    const { files } = await (await ProjectFolder.open(directory)).read();
    const tab = new Tab(new WebSocket(`${url}/api/language`));
    await once(tab.socket, "open");
    for (const { path, text } of files) tab.write(path, text);
    return tab;
  };
}

type AtPosition = Extract<LanguageQuestion, { position: Position }>["kind"];

export class Tab {
  readonly socket: WebSocket;
  readonly files = new Map<string, string>();
  readonly statuses: LanguageStatus[] = [];
  /** The server's last word, once the socket has closed. */
  readonly refusal: Promise<string | undefined>;
  #lastId = 0;

  constructor(socket: WebSocket) {
    this.socket = socket;
    let refusal: string | undefined;
    socket.on("message", (data) => {
      const event: LanguageEvent = JSON.parse(String(data));
      if (event.type === "status") this.statuses.push(event.status);
      if (event.type === "refused") refusal = event.message;
    });
    this.refusal = once(socket, "close").then(() => refusal);
  }

  get status() {
    return this.statuses.at(-1);
  }

  send(request: LanguageRequest): void {
    this.socket.send(JSON.stringify(request));
  }

  write(path: string, text: string): void {
    this.files.set(path, text);
    this.send({ type: "file", path, text });
  }

  replace(path: string, before: string, after: string): void {
    const text = this.files.get(path);
    if (!text?.includes(before)) throw new Error(`${path} does not hold ${before}`);
    this.write(path, text.replace(before, after));
  }

  async ask<Q extends LanguageQuestion>(question: Q): Promise<LanguageAnswers[Q["kind"]] | null> {
    const id = ++this.#lastId;
    const messages = on(this.socket, "message", { close: ["close"] });
    this.send({ type: "ask", id, question });
    for await (const [data] of messages) {
      const event = JSON.parse(data);
      if (event.id === id) return event.answer;
    }
    throw new Error(`The socket closed: ${await this.refusal}`);
  }

  /** `place` is some of the file's text, with a `|` for the cursor. */
  async askAt<Kind extends AtPosition>(kind: Kind, path: string, place: string) {
    const text = this.files.get(path) ?? (await this.ask({ kind: "text", path })) ?? "";
    const start = text.indexOf(place.replace("|", ""));
    if (start < 0) throw new Error(`${path} does not hold ${place}`);
    const lines = text.slice(0, start + place.indexOf("|")).split("\n");
    const position = { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
    return this.ask({ kind, path, position });
  }

  async completionsAt(path: string, place: string) {
    return (await this.askAt("completions", path, place))?.items.map(({ label }) => label);
  }

  async problems(path = thermostat) {
    const problems = await this.ask({ kind: "problems", path });
    return problems?.map(({ file, start, message }) => `${file}:${start.line}: ${message}`);
  }
}
