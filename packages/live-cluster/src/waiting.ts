/** Settles as `work` does, or rejects with `describe()` once `seconds` have passed. */
export async function withDeadline<T>(
  work: Promise<T>,
  seconds: number,
  describe: () => string,
): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new Error(describe())), seconds * 1000);
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}
