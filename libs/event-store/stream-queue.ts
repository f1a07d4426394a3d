import type AsyncLock from 'async-lock';

/**
 * A command's place in the queue of a stream on which it conflicted. Left to retry freely, a hundred commands would
 * take thousands of attempts. Queueing only saves work: the expected versions are what keep the log right.
 *
 * A command is in one queue at most, so no two commands can wait for each other.
 */
export class QueuePlace {
  private held?: { readonly stream: string; readonly release: Promise<() => void> };

  constructor(private readonly queues: AsyncLock) {}

  async waitFor(stream: string): Promise<void> {
    if (this.held?.stream !== stream) {
      this.leave();
      this.held = {
        stream,
        release: new Promise((resolve) => void this.queues.acquire(stream, (done) => resolve(done))),
      };
    }
    await this.held.release;
  }

  /** A new command that skipped the queue would make the one at its front conflict again. */
  async waitIfContended(stream: string): Promise<void> {
    if (!this.held && this.queues.isBusy(stream)) await this.waitFor(stream);
  }

  leave(): void {
    void this.held?.release.then((release) => release());
    this.held = undefined;
  }
}
