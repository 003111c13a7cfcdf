import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { BuildEvent, ProjectSnapshot } from "@ambience/studio-api";
import { type LabOptions, labLimits, startLab } from "../../src/lab/index.ts";
import { connectTo } from "../support/socket.ts";

/** One browser: it keeps its cookie. */
export class Client {
  url: string;
  cookie = "";

  constructor(url: string) {
    this.url = url;
  }

  /** A path with no leading slash is under `/api/lab`. Bytes go as they are, and all else as JSON. */
  async send(method: string, path: string, body?: unknown, init: RequestInit = {}) {
    const isBytes = body instanceof Uint8Array;
    const type = isBytes ? "application/octet-stream" : "application/json";
    const response = await fetch(this.#urlOf(path), {
      method,
      redirect: "manual",
      body: isBytes ? new Uint8Array(body) : JSON.stringify(body),
      ...init,
      headers: {
        cookie: this.cookie,
        ...(body !== undefined && { "content-type": type }),
        ...init.headers,
      },
    });
    this.cookie = response.headers.get("set-cookie")?.split(";")[0] ?? this.cookie;
    return response;
  }

  /** The answer's JSON. A refusal throws `STATUS MESSAGE`. */
  async ask(method: string, path: string, body?: unknown) {
    const text = await this.#answerTo(method, path, body);
    return text === "" ? undefined : JSON.parse(text);
  }

  /** Every event of a route that streams them. */
  async events(path: string, body?: unknown) {
    const lines = (await this.#answerTo("POST", path, body)).trim().split("\n");
    return lines.map((line) => JSON.parse(line));
  }

  async build(project: string, request: object = { sim: true }): Promise<BuildEvent> {
    return (await this.events(`/projects/${project}/api/builds`, request)).at(-1);
  }

  snapshot(project: string): Promise<ProjectSnapshot> {
    return this.ask("GET", `/projects/${project}/api/project`);
  }

  async write(project: string, path: string, text: string | null) {
    const { files } = await this.snapshot(project);
    const base = files.find((file) => file.path === path)?.revision ?? null;
    return this.ask("PUT", `/projects/${project}/api/file`, { path, text, base });
  }

  /** Gives its id. */
  async newProject(name = "mine", example?: string): Promise<string> {
    return (await this.ask("POST", "projects", { name, example })).id;
  }

  connect<T>(path: string, headers: Record<string, string> = {}) {
    return connectTo<T>(this.#urlOf(path), { cookie: this.cookie, ...headers });
  }

  async #answerTo(method: string, path: string, body?: unknown): Promise<string> {
    const response = await this.send(method, path, body);
    const text = await response.text();
    if (!response.ok) throw new Error(`${response.status} ${JSON.parse(text).message}`);
    return text;
  }

  #urlOf(path: string): URL {
    return new URL(path, new URL("/api/lab/", this.url));
  }
}

export async function enrol(url: string, classCode: string, name: string) {
  const client = new Client(url);
  const { returnCode } = await client.ask("POST", "join", { classCode, name });
  return Object.assign(client, { name, returnCode });
}

export async function claim(url: string, secret: string | undefined, name = "Teacher") {
  const client = new Client(url);
  const { returnCode } = await client.ask("POST", "claim", { secret, name });
  return Object.assign(client, { returnCode });
}

/** Tests ask faster than people do, so only those of the rates themselves have any. */
const unhurried = { perSecond: 1e6, burst: 1e6 };

/** A real lab on a free port, with a page of one line, a teacher and a class. The caller closes it. */
export async function openLab(options: Partial<LabOptions> = {}) {
  const scratch = await mkdtemp(join(tmpdir(), "ambience-lab-"));
  const [directory, pageDirectory] = [join(scratch, "data"), join(scratch, "page")];
  await mkdir(join(pageDirectory, "assets"), { recursive: true });
  await writeFile(join(pageDirectory, "index.html"), "the page");
  await writeFile(join(pageDirectory, "assets/page.js"), "the script");
  const limits = { ...labLimits, requests: unhurried, copies: unhurried, ...options.limits };
  const settings = { directory, pageDirectory, port: 0, ...options, limits };
  const running = await startLab(settings);
  const url = running.addresses[0].href;
  const teacher = await claim(url, running.teacherSecret);
  const group = await teacher.ask("POST", "classes", { name: "Class" });

  return {
    ...running,
    url,
    scratch,
    settings,
    directory,
    teacher,
    group,
    stop: running.close,
    /** With its `id`. */
    async student(name: string, classCode: string = group.code) {
      const client = await enrol(url, classCode, name);
      const id = running.lab.people.withReturnCode(client.returnCode)?.id ?? "";
      return Object.assign(client, { id });
    },
    async close() {
      await running.close();
      await rm(scratch, { recursive: true, force: true });
    },
  };
}

export type TestLab = Awaited<ReturnType<typeof openLab>>;
