import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";

export const program = fileURLToPath(new URL("../../bin/ambience.js", import.meta.url));

/** Starts the real command in `cwd`. Whatever it does, it must print no stack trace. */
export function start(cwd: string, ...args: string[]) {
  const child = spawn(process.execPath, [program, ...args], { cwd });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const ended = once(child, "close").then(([status]) => {
    expect(output.stderr).not.toMatch(/^\s+at .*:\d+/m);
    return { status: status as number | null, ...output };
  });
  onTestFinished(() => void child.kill("SIGKILL"));

  async function prints(pattern: RegExp, name: keyof typeof output = "stdout"): Promise<string> {
    while (!pattern.test(output[name])) {
      const result = await Promise.race([once(child[name], "data").then(() => {}), ended]);
      if (result) throw new Error(`It ended without ${pattern}: ${JSON.stringify(result)}`);
    }
    return pattern.exec(output[name])?.[0] ?? "";
  }
  return { child, ended, prints };
}

export function ambience(cwd: string, ...args: string[]) {
  return start(cwd, ...args).ended;
}

/** Its standard output. */
export async function succeeds(cwd: string, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await ambience(cwd, ...args);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

/** Its standard error. */
export async function fails(status: 1 | 2, cwd: string, ...args: string[]): Promise<string> {
  const result = await ambience(cwd, ...args);
  expect(result.status, result.stdout + result.stderr).toBe(status);
  return result.stderr;
}
