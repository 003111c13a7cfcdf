// A real `ambience agent`, started as the studio says to.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { command } from "./project.ts";

export class Agent {
  readonly #process: ChildProcess;

  /** `line` is a command line that begins with `ambience`. */
  constructor(line: string, state: string) {
    const [, ...words] = line.split(" ");
    this.#process = spawn(process.execPath, [command, ...words, "--state", state], {
      stdio: ["ignore", "ignore", "inherit"],
    });
  }

  /** It takes no order meanwhile, so a rollout stays in its first wave. */
  async whileFrozen(steps: () => Promise<void>): Promise<void> {
    this.#process.kill("SIGSTOP");
    try {
      await steps();
    } finally {
      this.#process.kill("SIGCONT");
    }
  }

  async stop(): Promise<void> {
    if (this.#process.kill("SIGINT")) await once(this.#process, "exit");
  }
}
