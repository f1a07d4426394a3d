import { setTimeout as sleep } from 'node:timers/promises';

/** Far longer than anything takes on a busy machine. */
export const PROGRESS_LIMIT_MS = 600_000;
const POLL_MS = 100;

/** Whether it comes to hold in time. */
export async function within(limit: number, holds: () => boolean | Promise<boolean>): Promise<boolean> {
  const deadline = Date.now() + limit;
  while (!(await holds())) {
    if (Date.now() > deadline) return false;
    await sleep(POLL_MS, undefined, { ref: false });
  }
  return true;
}

export async function waitFor(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  if (!(await within(PROGRESS_LIMIT_MS, holds))) throw new Error(`Gave up waiting for ${what}.`);
}
