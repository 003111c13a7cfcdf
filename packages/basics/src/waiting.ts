export function delay(millis: number): Promise<void> {
  return new Promise((resume) => setTimeout(resume, millis));
}

/** Stops waiting for work that cannot be cancelled, such as an installation. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(signal?.reason);
    if (signal?.aborted) giveUp();
    signal?.addEventListener("abort", giveUp);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", giveUp));
  });
}
