/**
 * A clock that shows `told` now, and runs on. A time from the server is compared only with such a
 * one, since the browser's own may be wrong by any amount.
 */
export function clockShowing(told: number): () => number {
  const offset = told - Date.now();
  return () => Date.now() + offset;
}
