import { type ExecFileOptions, execFile } from "node:child_process";
import { promisify } from "node:util";

/** The end of what a doctest program prints, if it ran some tests and all of them passed. */
export const allPassed = /test cases: +[1-9]\d* .*\n.*\n.*Status: SUCCESS!\n$/;

/** All that it prints, however it ends. The test's `signal` ends it with the test. */
export async function printedBy(
  program: string,
  words: string[],
  options: ExecFileOptions & { signal: AbortSignal },
): Promise<string> {
  const running = promisify(execFile)(program, words, options);
  const { stdout, stderr } = await running.catch((failure) => failure);
  return stdout + stderr;
}
