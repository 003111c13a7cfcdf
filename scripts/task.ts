import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, join } from "node:path";
import type { Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { SetupError } from "@ambience/toolchain";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** A check found a fault. */
export class CheckFailed extends Error {}

export const withProgress = { onProgress: (message: string) => console.error(message) };

/** Runs a program in the repository's root, where it prints for itself. */
export const run = (program: string, ...args: string[]) => runTo(process.stdout, program, args);

/** The same for set-up, whose words must stay out of a task's own output. */
export const runAside = (program: string, ...args: string[]) =>
  runTo(process.stderr, program, args);

async function runTo(output: Writable, program: string, args: string[]): Promise<void> {
  const PATH = [join(root, "node_modules", ".bin"), process.env.PATH].join(delimiter);
  const child = spawn(program, args, {
    cwd: root,
    env: { ...process.env, PATH },
    stdio: ["inherit", output, "inherit"],
  });
  const [status] = await once(child, "close");
  if (status !== 0) throw new CheckFailed(`Failed: ${[program, ...args.slice(0, 4)].join(" ")}`);
}

export async function stage(title: string, work: () => Promise<unknown>): Promise<void> {
  console.error(`\n== ${title}`);
  const start = Date.now();
  await work();
  console.error(`== ${title}: ${Math.round((Date.now() - start) / 1000)} s`);
}

/** Exits as the `ambience` command does: 1 for a fault, 2 for the set-up. */
export async function runTask(name: string): Promise<void> {
  try {
    await import(`./tasks/${name}.ts`);
  } catch (error) {
    if (!(error instanceof SetupError || error instanceof CheckFailed)) throw error;
    console.error(error.message);
    process.exit(error instanceof SetupError ? 2 : 1);
  }
}
