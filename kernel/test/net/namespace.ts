// A network namespace of the test's own, with no way out, and Linux's usual tools inside it.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";

const run = promisify(execFile);
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` };

/** By the program, the Debian package that has it. conda-forge has no dnsmasq. */
const tools = { dnsmasq: "dnsmasq-base", ping: "iputils-ping", ip: "iproute2" };

export async function ensureTools(): Promise<void> {
  const missing = Object.entries(tools)
    .filter(([program]) => !env.PATH.split(":").some((bin) => existsSync(`${bin}/${program}`)))
    .map(([, name]) => name);
  if (missing.length === 0) return;
  const apt = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=300"];
  const asRoot = (...words: string[]) =>
    process.getuid?.() === 0 ? run("env", words) : run("sudo", ["-n", "env", ...words]);
  try {
    await asRoot(...apt, "update");
    await asRoot(...apt, "install", "--no-install-recommends", ...missing);
  } catch (cause) {
    throw new Error(`This test needs ${missing.join(", ")}, and could not install them.`, {
      cause,
    });
  }
}

/** It is killed when the test ends. */
class Program {
  readonly #child;
  readonly #ended: Promise<unknown>;
  #unread = "";

  constructor(program: string, words: string[]) {
    this.#child = spawn(program, words, { env });
    this.#ended = once(this.#child, "close");
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream.on("data", (text) => {
        this.#unread += text;
        this.#child.emit("output");
      });
    }
    onTestFinished(() => this.stop());
  }

  get id(): string {
    return String(this.#child.pid);
  }

  tell(input: string | Uint8Array): void {
    this.#child.stdin.write(input);
  }

  onBytes(receive: (bytes: Uint8Array) => void): void {
    this.#child.stdout.on("data", receive);
  }

  /** Waits for the next match in its output, and gives all up to there. */
  async says(pattern: RegExp): Promise<string> {
    const signal = AbortSignal.timeout(60_000);
    let match = pattern.exec(this.#unread);
    while (!match) {
      const more = once(this.#child, "output", { signal }).catch(() => undefined);
      if (!(await Promise.race([more, this.#ended.then(() => undefined)]))) {
        throw new Error(
          `${this.#child.spawnargs.join(" ")} never said ${pattern}:\n${this.#unread}`,
        );
      }
      match = pattern.exec(this.#unread);
    }
    const said = this.#unread.slice(0, match.index + match[0].length);
    this.#unread = this.#unread.slice(said.length);
    return said;
  }

  async stop(): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.#ended;
  }
}

export async function openNamespace() {
  const holder = new Program("unshare", ["-Urn", "sh", "-c", "echo inside; exec cat"]);
  await holder.says(/inside/);
  const enter = ["--target", holder.id, "--user", "--net", "--preserve-credentials"];
  return {
    start: (...words: string[]) => new Program("nsenter", [...enter, ...words]),
    /** Rejects if the script fails. */
    shell: async (script: string) =>
      (await run("nsenter", [...enter, "sh", "-ec", script], { env })).stdout,
  };
}
