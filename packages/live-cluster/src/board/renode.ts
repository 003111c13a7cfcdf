import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Turns } from "@ambience/basics";
import { keepUntilClosed } from "../hosting/keeper.ts";
import { withDeadline } from "../waiting.ts";

interface RenodeInstallation {
  program: string;
  env: NodeJS.ProcessEnv;
}

const keeper = `folder=$1; shift; ${keepUntilClosed} rm -rf "$folder"`;

/** By default .NET spends a fifth of Renode's start on profiling and on collecting garbage early. */
const dotnetSettings = {
  DOTNET_EnableDiagnostics: "0",
  DOTNET_TieredPGO: "0",
  // In hexadecimal. At the default of 30 calls, it optimises much that only the start runs.
  DOTNET_TC_CallCountThreshold: "1000",
  DOTNET_gcConcurrent: "0",
  // 64 MiB, in hexadecimal.
  DOTNET_GCgen0size: "4000000",
  // It maps each compiled method twice.
  DOTNET_EnableWriteXorExecute: "0",
};

const commandSeconds = 90;
const endOfBatch = "# done";
const keptOutput = 4000;
const commandFailed =
  /There was an error executing command|No such command or device|Errors during compilation|Error E\d+/;

/** One Renode process, driven through its monitor on standard input. It opens no socket. */
export class Renode {
  /** Its working folder, which goes when it does. The monitor garbles a path that is not ASCII. */
  readonly folder = mkdtempSync(join(tmpdir(), "ambience-board-"));
  /** Resolves once the process and the folder are gone. */
  readonly ended: Promise<void>;
  readonly #keeper: ChildProcess;
  #output = "";
  #onOutput = () => {};
  readonly #batches = new Turns();

  constructor({ program, env }: RenodeInstallation) {
    const options = ["--disable-gui", "--console", "--plain", "--hide-log"];
    this.#keeper = spawn("/bin/sh", ["-c", keeper, "keeper", this.folder, program, ...options], {
      cwd: this.folder,
      env: {
        ...process.env,
        ...env,
        // Renode's own scratch files, settings and history go with the folder.
        TMPDIR: this.folder,
        XDG_CONFIG_HOME: this.folder,
        ...dotnetSettings,
      },
      stdio: ["pipe", "pipe", "pipe", "pipe"],
      // Out of reach of a signal to our process group, which would end it before it had cleaned up.
      detached: true,
    });
    for (const stream of this.#keeper.stdio) stream?.on("error", () => {});
    for (const stream of [this.#keeper.stdout, this.#keeper.stderr]) {
      stream?.setEncoding("utf8").on("data", (text) => {
        this.#output = (this.#output + text).slice(-keptOutput);
        this.#onOutput();
      });
    }
    this.ended = new Promise((resolve) => {
      this.#keeper.once("exit", () => resolve());
      this.#keeper.once("error", () => resolve());
    });
  }

  /** Resolves once the monitor has done them all, to the end of what it printed. */
  run(commands: readonly string[]): Promise<string> {
    return this.#batches.take(() => this.#runNow(commands));
  }

  stop(): Promise<void> {
    this.#keeper.stdio[3]?.destroy();
    return this.ended;
  }

  async #runNow(commands: readonly string[]): Promise<string> {
    this.#output = "";
    const failure = (what: string) => `Renode ${what}. It said:\n${this.#output.trim()}`;
    const done = new Promise<void>((resolve, reject) => {
      this.#onOutput = () => {
        // The monitor repeats each line as it comes to it.
        if (!this.#output.includes(endOfBatch)) return;
        if (commandFailed.test(this.#output)) reject(new Error(failure("refused a command")));
        else resolve();
      };
      this.ended.then(() => reject(new Error(failure("ended early"))));
    });
    this.#keeper.stdin?.write(`${[...commands, endOfBatch].join("\n")}\n`);
    await withDeadline(done, commandSeconds, () => failure(`was silent for ${commandSeconds} s`));
    return this.#output;
  }
}
