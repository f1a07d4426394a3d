/** Stops waiting after `milliseconds`. The work itself goes on. */
export async function withTimeout<T>(work: PromiseLike<T>, milliseconds: number, failure: () => Error): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<never>((_, reject) => (timer = setTimeout(() => reject(failure()), milliseconds)));
  try {
    return await Promise.race([work, expiry]);
  } finally {
    clearTimeout(timer);
  }
}
