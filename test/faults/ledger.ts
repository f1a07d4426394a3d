import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, User } from '../../bench/server/user.ts';
import type { Logged } from './evidence.ts';

const RETRY_MS = 250;
const PATIENCE_MS = 600_000;

/** A command as its sender saw it end. */
export interface Sent {
  readonly key: string;
  readonly path: string;
  /** The type of the event that it records. */
  readonly records: string;
  readonly acknowledged: boolean;
  /** The change in the answer. */
  readonly change?: number;
  readonly attempts: number;
  /** How many failovers came before its last attempt. Only the next one can have lost it. */
  readonly era: number;
}

/** What a failover of PostgreSQL lost, as read from the old primary and the new one. */
export interface Failover {
  readonly lost: readonly Logged[];
  /** The requests that the processes' logs named as lost. */
  readonly reported: readonly string[];
}

interface Command {
  readonly method?: string;
  readonly path: string;
  readonly body: unknown;
  readonly records: string;
}

/** Sends each command until it is acknowledged or refused, and remembers which. */
export class Ledger {
  readonly sent: Sent[] = [];
  /** Requests that were answered with 500. An outage must be a 503, which tells a client to try again. */
  readonly failed: string[] = [];
  readonly failovers: Failover[] = [];
  /** Each time that a probe's answer was not the truth. */
  readonly untrueProbes: string[] = [];
  private keys = 0;

  constructor(private readonly abandoned: AbortSignal) {}

  async command(user: User, { method = 'POST', path, body, records }: Command): Promise<void> {
    const key = `command-${++this.keys}`;
    const answer = await this.insist<{ id?: number }>(path, () => user.send(method, path, body, key));
    const { status, attempts, era } = answer;
    this.sent.push({ key, path, records, acknowledged: status < 300, change: answer.body.id, attempts, era });
  }

  async read<Body>(user: User, path: string): Promise<Body> {
    const { status, body } = await this.insist<Body>(path, () => user.send('GET', path));
    if (status !== 200) throw new Error(`GET ${path} as ${user.name}: ${status} ${JSON.stringify(body)}`);
    return body;
  }

  private async insist<Body>(
    path: string,
    send: () => Promise<Answer<Body>>,
  ): Promise<Answer<Body> & Pick<Sent, 'attempts' | 'era'>> {
    const deadline = Date.now() + PATIENCE_MS;
    for (let attempts = 1; Date.now() < deadline; attempts++) {
      const era = this.failovers.length;
      const answer = await send().catch(() => undefined);
      if (answer && answer.status < 500 && answer.status !== 429) return { ...answer, attempts, era };
      if (answer?.status === 500) this.failed.push(`${path}: ${JSON.stringify(answer.body)}`);
      await sleep(RETRY_MS, undefined, { signal: this.abandoned });
    }
    throw new Error(`${path} had no answer for ${PATIENCE_MS / 1000} s.`);
  }
}
