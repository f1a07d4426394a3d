import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is truthy, and returns it. */
export async function until<T>(ask: () => T | Promise<T>, what = 'a condition', timeout = 90_000) {
  const deadline = Date.now() + timeout;
  // Each question costs the server time, so a long wait asks less often.
  for (let pause = 25; ; pause = Math.min(pause * 1.5, 250)) {
    const answer = await ask();
    if (answer) return answer;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(pause);
  }
}
