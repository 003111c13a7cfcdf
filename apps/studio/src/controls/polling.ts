/** Waits this long, and then for as long as the tab is hidden. */
export function delayUntilSeen(millis: number): Promise<unknown> {
  return new Promise((resume) => setTimeout(() => requestAnimationFrame(resume), millis));
}

/**
 * Asks again and again while the tab is in view, with a pause after each answer, until the result is
 * called. An answer that comes after that is dropped. `ask` must not reject.
 */
export function poll<T>(
  pauseMillis: number,
  ask: () => Promise<T>,
  onAnswer: (answer: T) => void,
): () => void {
  let isWanted = true;
  void (async () => {
    while (isWanted) {
      const answer = await ask();
      if (isWanted) onAnswer(answer);
      await delayUntilSeen(pauseMillis);
    }
  })();
  return () => {
    isWanted = false;
  };
}
