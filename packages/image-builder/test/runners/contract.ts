// What every runner must do. The jobs' programs are Python, which the toolchain happens to hold.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { targetFlags } from "@ambience/toolchain";
import { expect, test as plainTest, vi } from "vitest";
import { defaultLimits, type JobLimits } from "../../src/limits.ts";
import type { Runner, Step } from "../../src/runners/runner.ts";

export const python = (code: string, ...args: string[]): Step => ["python", "-c", code, ...args];

/** Holds a lock, in itself and in a child if it may have one, for as long as either lives. */
const lingering = python(`
import fcntl, os, signal
lock = open("lock", "w")
fcntl.flock(lock, fcntl.LOCK_EX)
signal.signal(signal.SIGTERM, signal.SIG_IGN)
try: is_last = os.fork() == 0
except OSError: is_last = True
if is_last:
    print("lingering", flush=True)
    open("started", "w")
signal.pause()`);

function whenLingering(directory: string): Promise<void> {
  return vi.waitFor(() => expect(existsSync(join(directory, "started"))).toBe(true), 60_000);
}

function expectProcessesGone(directory: string): void {
  expect(() =>
    execFileSync("flock", ["--wait", "30", join(directory, "lock"), "true"]),
  ).not.toThrow();
}

/** Gives a test a cache, whose name is hard to quote, and a job's folder in it. */
export const test = plainTest.extend<{ cache: string; directory: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from the pattern
  cache: async ({}, use) => {
    const cache = mkdtempSync(join(tmpdir(), 'caché, "of" runner-'));
    await use(cache);
    rmSync(cache, { recursive: true });
  },
  directory: async ({ cache }, use) => {
    mkdirSync(join(cache, "job"));
    await use(join(cache, "job"));
  },
});

export function testRunnerContract(make: (cache: string, limits: JobLimits) => Promise<Runner>) {
  const open = (cache: string, limits?: Partial<JobLimits>) =>
    make(cache, { ...defaultLimits, ...limits });

  test("compiles and links a program that runs", async ({ cache, directory }) => {
    const runner = await open(cache);
    const headers = join(cache, "headers");
    mkdirSync(headers);
    writeFileSync(join(headers, "factor.hpp"), "constexpr int factor = 6;");
    writeFileSync(
      join(directory, "a.cpp"),
      '#include <factor.hpp>\nextern "C" int scale(int n) { return n * factor; }',
    );
    const flags = targetFlags("wasm32", runner.toolchainPrefix);
    const result = await runner.run({
      directory,
      reads: [headers],
      steps: [
        ["clang++", ...flags, "-I", runner.pathInJob(headers), "-c", "a.cpp"],
        ["wasm-ld", "--no-entry", "--export=scale", "a.o", "-o", "a.wasm"],
      ],
    });
    expect(result).toEqual({ ok: true, output: "" });
    const { instance } = await WebAssembly.instantiate(readFileSync(join(directory, "a.wasm")));
    expect((instance.exports.scale as (n: number) => number)(7)).toBe(42);
  });

  test("stops at the first step that fails, with what it printed", async ({ cache, directory }) => {
    const steps = [python("print('one')"), python("exit('two')"), python("print('three')")];
    const result = await (await open(cache)).run({ directory, reads: [], steps });
    expect(result).toEqual({ ok: false, output: "one\ntwo\n" });
  });

  test("passes arguments on as they are", async ({ cache, directory }) => {
    const words = ["two words", "", "$(echo x)", "*", "'\";", "a\nb", "é", "--help"];
    const steps = [python("import json, sys; print(json.dumps(sys.argv[1:]))", ...words)];
    const { output } = await (await open(cache)).run({ directory, reads: [], steps });
    expect(JSON.parse(output)).toEqual(words);
  });

  test("keeps the caller's environment from a job", async ({ cache, directory }) => {
    const runner = await open(cache);
    vi.stubEnv("CPATH", "/elsewhere");
    const steps = [python("import os; print(os.environ.get('CPATH'))")];
    const result = await runner.run({ directory, reads: [], steps }).finally(vi.unstubAllEnvs);
    expect(result.output).toBe("None\n");
  });

  test("refuses a program that is named by a path", async ({ cache, directory }) => {
    const job = (await open(cache)).run({ directory, reads: [], steps: [["../bin/clang"]] });
    await expect(job).rejects.toThrow("bare name");
  });

  test("cancelling ends all of a job's processes, and its steps", async ({ cache, directory }) => {
    const cancel = new AbortController();
    const steps = [lingering, python("open('later', 'w')")];
    const job = (await open(cache)).run({ directory, reads: [], steps, signal: cancel.signal });
    await whenLingering(directory);
    cancel.abort(new Error("a newer edit"));
    await expect(job).rejects.toThrow("a newer edit");
    expectProcessesGone(directory);
    expect(existsSync(join(directory, "later"))).toBe(false);
  });

  test("a job that is cancelled as it starts ends too", async ({ cache, directory }) => {
    const runner = await open(cache);
    const cancel = new AbortController();
    const job = { directory, reads: [], steps: [lingering], signal: cancel.signal };
    const starting = runner.run(job);
    cancel.abort(new Error("at once"));
    await expect(starting).rejects.toThrow("at once");
    await expect(runner.run(job)).rejects.toThrow("at once");
    expectProcessesGone(directory);
  });

  test("a job is ended when its time is up", async ({ cache, directory }) => {
    const runner = await open(cache);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    try {
      const job = runner.run({ directory, reads: [], steps: [lingering] });
      await whenLingering(directory);
      vi.advanceTimersByTime(defaultLimits.timeMs);
      expect(await job).toEqual({ ok: false, output: "lingering\n", stopped: "timeout" });
    } finally {
      vi.useRealTimers();
    }
    expectProcessesGone(directory);
  });

  test("cuts output at the limit, and lets the job finish", async ({ cache, directory }) => {
    const runner = await open(cache, { outputBytes: 1000 });
    const print = (count: number) =>
      runner.run({ directory, reads: [], steps: [python(`print(end="x" * ${count})`)] });
    const output = "x".repeat(1000);
    expect(await print(1000)).toEqual({ ok: true, output });
    expect(await print(5_000_000)).toEqual({
      ok: true,
      output: `${output}\n[the rest of the output is left out]\n`,
    });
  });

  test("fails a job that needs more than its memory", async ({ cache, directory }) => {
    const runner = await open(cache, { memoryBytes: 128 * 2 ** 20 });
    const fill = (mebibytes: number) =>
      runner.run({ directory, reads: [], steps: [python(`b"x" * (${mebibytes} << 20)`)] });
    expect((await fill(16)).ok).toBe(true);
    expect((await fill(256)).ok).toBe(false);
  });

  test("tells a step that was killed from one that failed", async ({ cache, directory }) => {
    const steps = [python("import os; os.kill(os.getpid(), 9)")];
    const result = await (await open(cache)).run({ directory, reads: [], steps });
    expect(result).toMatchObject({ ok: false, stopped: "killed" });
  });
}
