// A project in a temporary folder, served by the real `ambience studio`.

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const command = join(repository, "apps/cli/bin/ambience.js");

export type Template = "greenhouse" | "remote-blink" | "camera-trap" | "orchard" | "empty";

export class ServedProject {
  readonly directory: string;
  url = "";
  #server: ChildProcess | undefined;

  static async create(template: Template, name = "ma serre é"): Promise<ServedProject> {
    const directory = join(await mkdtemp(join(tmpdir(), "ambience-e2e-")), name);
    await mkdir(directory);
    if (template !== "empty") {
      const filter = (path: string) => basename(path) !== ".ambience";
      await cp(join(repository, "examples", template), directory, { recursive: true, filter });
    }
    return new ServedProject(directory);
  }

  private constructor(directory: string) {
    this.directory = directory;
  }

  /** After `stop`, it serves again at the same address. */
  async serve(): Promise<void> {
    const port = this.url ? new URL(this.url).port : "0";
    const words = [
      command,
      "studio",
      this.directory,
      "--no-open",
      "--port",
      port,
      "--hub-port",
      "0",
    ];
    // So that the home page holds none of the real user's projects.
    const env = { ...process.env, XDG_DATA_HOME: dirname(this.directory) };
    const server = spawn(process.execPath, words, { env, stdio: ["ignore", "pipe", "inherit"] });
    this.#server = server;
    for await (const line of createInterface(server.stdout)) {
      const [url] = /http:\S+/.exec(line) ?? [];
      if (!url) continue;
      this.url = url;
      server.stdout.resume();
      return;
    }
    throw new Error("The studio ended before it gave its address.");
  }

  get serverId(): number | undefined {
    return this.#server?.pid;
  }

  async stop(): Promise<void> {
    const server = this.#server;
    this.#server = undefined;
    if (server?.kill("SIGINT")) await once(server, "exit");
  }

  async remove(): Promise<void> {
    await this.stop();
    await rm(dirname(this.directory), { recursive: true, force: true });
  }

  /** What `ambience test` prints. It rejects if that fails. */
  async runTests(): Promise<string> {
    return (await promisify(execFile)(process.execPath, [command, "test", this.directory])).stdout;
  }

  /** Undefined if there is no such file. */
  read(path: string): Promise<string | undefined> {
    return readFile(join(this.directory, path), "utf8").catch(() => undefined);
  }

  async write(path: string, content: string | Uint8Array): Promise<void> {
    await mkdir(dirname(join(this.directory, path)), { recursive: true });
    await writeFile(join(this.directory, path), content);
  }

  /** Changes a file as an outside editor would. */
  async replace(path: string, before: string, after: string): Promise<void> {
    const text = await this.read(path);
    if (!text?.includes(before)) throw new Error(`${path} does not hold ${before}`);
    await this.write(
      path,
      text.replace(before, () => after),
    );
  }
}
