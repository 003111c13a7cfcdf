import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, closeSync, mkdirSync, openSync, readdirSync, rmSync } from "node:fs";
import { open, readdir, readFile, rename, rm, stat, utimes } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { errorCode } from "@ambience/basics";
import type { z } from "zod";
import { parseMessage } from "./protocol/index.ts";

const lockName = "agent.lock";
/** How long a node's storage outlasts its last order. A rollback may want it back. */
const storageKeptMillis = 30 * 24 * 3600 * 1000;

type RecordName = "enrolling" | "enrolment" | "order";

/** All that an agent keeps. Only its user can read it, and only one agent has it open. */
export class StateFolder {
  readonly path: string;
  readonly #lock: number;

  constructor(path: string) {
    this.path = resolve(path);
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      // It is about to be made private, and to be pruned.
      const held = readdirSync(this.path).filter((name) => !["files", "lost+found"].includes(name));
      if (held.length > 0 && !held.includes(lockName)) {
        throw new Error(`${this.path} is not an agent's folder. Give --state a new or empty one.`);
      }
      chmodSync(this.path, 0o700);
      this.#lock = openSync(join(this.path, lockName), "a", 0o600);
    } catch (error) {
      const code = errorCode(error);
      throw code ? new Error(`Cannot keep the agent's state in ${this.path} (${code}).`) : error;
    }
    this.#takeLock();
    rmSync(join(this.path, "writing"), { recursive: true, force: true });
    for (const name of ["writing", "contents", "nodes", "files"]) {
      mkdirSync(join(this.path, name), { recursive: true, mode: 0o700 });
    }
  }

  /** Where the operator puts what a manifest names by a relative path: its exports' TLS files. */
  get files(): string {
    return join(this.path, "files");
  }

  storageOf(node: string): string {
    return join(this.path, "nodes", node);
  }

  /** Undefined if there is none. Throws a `ProtocolError` if it is damaged or of a newer version. */
  async read<T>(name: RecordName, schema: z.ZodType<T>): Promise<T | undefined> {
    const file = join(this.path, `${name}.json`);
    const bytes = await readIfPresent(file);
    return bytes && parseMessage(schema, bytes.toString(), file);
  }

  write(name: RecordName, record: object): Promise<void> {
    return this.#replace(join(this.path, `${name}.json`), JSON.stringify(record));
  }

  remove(name: RecordName): Promise<void> {
    return rm(join(this.path, `${name}.json`), { force: true });
  }

  readContent(sha256: string): Promise<Buffer | undefined> {
    return readIfPresent(join(this.path, "contents", sha256));
  }

  writeContent(sha256: string, bytes: Uint8Array): Promise<void> {
    return this.#replace(join(this.path, "contents", sha256), bytes);
  }

  /** Removes every other content, and in time every other node's storage. */
  async prune(contents: string[], nodes: string[]): Promise<void> {
    for (const name of await readdir(join(this.path, "contents"))) {
      if (!contents.includes(name)) await rm(join(this.path, "contents", name), { force: true });
    }
    for (const node of await readdir(join(this.path, "nodes"))) {
      const folder = this.storageOf(node);
      if (nodes.includes(node)) await utimes(folder, new Date(), new Date());
      else if (Date.now() - (await stat(folder)).mtimeMs > storageKeptMillis) {
        await rm(folder, { recursive: true });
      }
    }
  }

  close(): void {
    closeSync(this.#lock);
  }

  /** flock(1) locks the file that we share with it. The system unlocks it however we end. */
  #takeLock(): void {
    const stdio = ["ignore", "ignore", "ignore", this.#lock] as const;
    const { status, error } = spawnSync("flock", ["-n", "3"], { stdio: [...stdio] });
    if (status === 0) return;
    this.close();
    if (error) throw new Error("An agent runs on Linux, and needs flock. Install util-linux.");
    throw new Error(`Another agent is using ${this.path}. Give each its own --state.`);
  }

  /** In one step, which outlasts a loss of power. */
  async #replace(file: string, contents: Uint8Array | string): Promise<void> {
    const scratch = join(this.path, "writing", randomBytes(8).toString("hex"));
    try {
      const handle = await open(scratch, "wx", 0o600);
      await handle
        .writeFile(contents)
        .then(() => handle.sync())
        .finally(() => handle.close());
      await rename(scratch, file);
      const folder = await open(dirname(file), "r");
      await folder.sync().finally(() => folder.close());
    } finally {
      await rm(scratch, { force: true });
    }
  }
}

function readIfPresent(file: string): Promise<Buffer | undefined> {
  return readFile(file).catch((error) =>
    error.code === "ENOENT" ? undefined : Promise.reject(error),
  );
}
