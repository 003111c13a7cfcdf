// A user who is not root, has an empty home, can write nowhere else and cannot see this checkout.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { ensureBubblewrap, ensureToolchain } from "@ambience/toolchain";
import { expect, onTestFinished } from "vitest";
import { root } from "../../task.ts";

export const nobody = "65534";

export async function newStranger() {
  const home = await mkdtemp(join(tmpdir(), "ambience-stranger-"));
  const bubblewrap = await ensureBubblewrap();
  // Only the downloads are lent. Every kernel is compiled anew, from the sources in the package.
  const cache = join(home, ".cache", "ambience");
  await Promise.all([cache, join(home, "tmp")].map((path) => mkdir(path, { recursive: true })));
  for (const lent of [(await ensureToolchain()).prefix, dirname(dirname(bubblewrap))]) {
    await symlink(lent, join(cache, basename(lent)));
  }

  const confinement = [
    ...["--unshare-user", "--uid", nobody, "--gid", nobody, "--cap-drop", "ALL"],
    ...["--ro-bind", "/", "/", "--dev", "/dev", "--bind", "/proc", "/proc"],
    ...["--tmpfs", root, "--bind", home, home, "--chdir", home],
  ];
  const PATH = [join(home, "bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(":");
  const env = { PATH, HOME: home, TMPDIR: join(home, "tmp"), npm_config_offline: "true" };

  function start(script: string) {
    const args = [...confinement, "bash", "-euc", script];
    const child = spawn(bubblewrap, args, { env, detached: true });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    let isRunning = true;
    const ended = once(child, "close").then(([status]) => {
      isRunning = false;
      return { status, ...output };
    });
    const signal = async (name: NodeJS.Signals) => {
      if (isRunning && child.pid) process.kill(-child.pid, name);
      await ended;
    };
    onTestFinished(() => signal("SIGKILL"));

    async function prints(pattern: RegExp): Promise<string> {
      while (!pattern.test(output.stdout)) {
        const result = await Promise.race([once(child.stdout, "data").then(() => {}), ended]);
        if (result)
          throw new Error(`${script} ended without ${pattern}: ${JSON.stringify(result)}`);
      }
      return output.stdout;
    }
    return { input: child.stdin, ended, prints, interrupt: () => signal("SIGINT") };
  }

  /** Its standard output. */
  async function succeeds(script: string): Promise<string> {
    const { status, stdout, stderr } = await start(script).ended;
    expect(status, `${script}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  }

  async function leave(): Promise<void> {
    execFileSync("chmod", ["-R", "u+w", home]);
    await rm(home, { recursive: true });
  }
  return { home, start, succeeds, leave };
}

export type Stranger = Awaited<ReturnType<typeof newStranger>>;
