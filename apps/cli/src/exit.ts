import { errorCode, messageOf } from "@ambience/basics";

export const exitStatus = { projectAtFault: 1, usage: 2, interrupted: 130 } as const;

/** The project or a test is at fault. With no message, the reasons have been printed already. */
export class ProjectFault extends Error {}

class Interrupted extends Error {}

function statusOf(error: unknown): number {
  if (error instanceof Interrupted) return exitStatus.interrupted;
  return error instanceof ProjectFault ? exitStatus.projectAtFault : exitStatus.usage;
}

export function exitOnFailure(error: unknown): void {
  const message = messageOf(error);
  const status = statusOf(error);
  // A reader such as `head` that has seen enough is no failure worth a message.
  const silent = message === "" || errorCode(error) === "EPIPE";
  // Writes to a pipe are queued, and exiting at once would cut them short.
  process.stdout.write("", () =>
    process.stderr.write(silent ? "" : `error: ${message}\n`, () => process.exit(status)),
  );
}

/**
 * Runs work that has cleaning up to do. Its signal aborts on the first Ctrl-C, hang-up or request
 * to end. The second has its usual effect, as does one before or after the work.
 */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const interrupt = () => controller.abort(new Interrupted());
  const names = ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const name of names) process.once(name, interrupt);
  try {
    return await work(controller.signal);
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error;
  } finally {
    for (const name of names) process.off(name, interrupt);
  }
}

export function whenAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener("abort", () => resolve());
  });
}
