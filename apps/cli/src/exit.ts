export const exitStatus = { projectAtFault: 1, usage: 2 } as const;

/** The project or a test is at fault. With no message, the reasons have been printed already. */
export class ProjectFault extends Error {}

/** Any other error is one of usage or set-up. */
export function exitOnFailure(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  const status = error instanceof ProjectFault ? exitStatus.projectAtFault : exitStatus.usage;
  // A reader such as `head` that has seen enough is no failure worth a message.
  const silent = message === "" || (error as NodeJS.ErrnoException).code === "EPIPE";
  // Writes to a pipe are queued, and exiting at once would cut them short.
  process.stdout.write("", () =>
    process.stderr.write(silent ? "" : `error: ${message}\n`, () => process.exit(status)),
  );
}

/** Aborts on the first Ctrl-C, hang-up or request to end. The second has its usual effect. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => controller.abort(new Error("interrupted")));
  }
  return controller.signal;
}

export function whenAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener("abort", () => resolve());
  });
}
