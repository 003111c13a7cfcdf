import { spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { createInterface } from "node:readline";
import { SetupError } from "./setup.ts";

const keptLines = 30;

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Looks a name up on PATH. An absolute path stands for itself. */
export function findProgram(name: string): string | undefined {
  const files = process.platform === "win32" ? [name, `${name}.exe`] : [name];
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter((directory) => directory !== "")
    .flatMap((directory) => files.map((file) => resolve(directory, file)))
    .find(isProgram);
}

export interface SetupCommand {
  /** What it does, to complete "Could not ...". */
  purpose: string;
  program: string;
  args: readonly string[];
  env?: NodeJS.ProcessEnv;
  /** Passed on as descriptor 3, so that a command that outlives us keeps the lock. */
  lock?: number;
  onLine?: (line: string) => void;
}

/** Runs a step of the set-up. If it fails, the error ends with the last lines that it printed. */
export function runSetupCommand(command: SetupCommand): Promise<void> {
  const { purpose, program, args, env, lock, onLine } = command;
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "pipe", lock ?? "ignore"] });
  const lastLines: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    if (!input) continue;
    createInterface({ input }).on("line", (line) => {
      if (line.trim() === "") return;
      if (lastLines.push(line) > keptLines) lastLines.shift();
      onLine?.(line.trim());
    });
  }
  return new Promise((succeed, reject) => {
    const fail = (reason: string) =>
      reject(new SetupError([`Could not ${purpose}: ${reason}.`, ...lastLines].join("\n  ")));
    child.on("error", (error) => fail(`${program} did not start (${error.message})`));
    child.on("close", (status, signal) => {
      if (status === 0) succeed();
      else fail(`${program} ended with ${signal ?? `status ${status}`}`);
    });
  });
}
