import { Injectable } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { type AnyProjection, EventStore, Notifications, Projections, type Recorded, Storage } from '#event-store';
import { Config } from './config.ts';
import { ProviderKind, requireDistinctNames } from './discovery.ts';
import { Log } from './log.ts';
import { Loop } from './loop.ts';
import { Metrics } from './metrics.ts';
import { withTimeout } from './timeout.ts';

const PROJECTIONS = new ProviderKind<AnyProjection>();
export const Projects = PROJECTIONS.decorator;

const POLL_MS = 1000;
const AWAITED_POLL_MS = 100;
const PACE_MS = 40;
const CATCH_UP_TIMEOUT_MS = 10_000;
const ANNOUNCED_AT_ONCE = 500;

export class ReadTablesBehind extends Error {
  readonly code = 'read-tables-behind';

  constructor(isDiskFull = false) {
    super(
      `The read tables are behind the log${isDiskFull ? ", because the database's disk is full" : ''}. A command that was accepted is safe, and will show once the projector has caught up. Try again with the same Idempotency-Key.`,
    );
  }
}

type Listener = (events: Recorded[]) => void;

/** Every process follows the read tables. Those with the projector role also advance them. */
@Injectable()
export class Projector {
  private readonly advancing: Loop;
  private readonly following: Loop;
  private readonly notifications: Notifications;
  private readonly waiters = new Set<{ position: number; resolve: () => void }>();
  private readonly listeners = new Set<Listener>();
  private discovered?: Projections;
  private position = 0;
  private announced = 0;

  constructor(
    private readonly config: Config,
    private readonly storage: Storage,
    private readonly store: EventStore,
    private readonly discovery: DiscoveryService,
    private readonly log: Log,
    metrics: Metrics,
  ) {
    this.advancing = new Loop(
      'The projector',
      log,
      async () => ((await this.projections.advance()) ? 0 : POLL_MS),
      PACE_MS,
    );
    this.following = new Loop('Following the read tables', log, () => this.follow());
    this.notifications = new Notifications(storage, {
      tierline_appended: () => this.advancing.wake(),
      tierline_projected: () => this.following.wake(),
    });
    metrics.value('tierline_log_position', 'Events in the log', () => store.head());
    metrics.value('tierline_projector_lag_events', 'Events that the read tables do not show yet', async () => {
      const { position } = await this.projections.progress();
      return (await store.head()) - position;
    });
    metrics.value('tierline_projector_lag_seconds', 'Age of the oldest such event', () => this.lagSeconds());
    metrics.value('tierline_projector_halted', '1 while a projection cannot apply an event', async () =>
      (await this.projections.progress()).failure === undefined ? 0 : 1,
    );
  }

  get projections(): Projections {
    this.discovered ??= new Projections(
      this.storage.db,
      this.store,
      requireDistinctNames('projection', PROJECTIONS.instances(this.discovery)),
    );
    return this.discovered;
  }

  /** How far the read tables were when last seen. What was read from them holds for as long as this stays the same. */
  get reached(): number {
    return this.position;
  }

  async start(): Promise<void> {
    await this.notifications.start();
    this.position = this.announced = (await this.projections.progress()).position;
    await this.storage.witness();
    this.following.start();
    if (this.config.roles.has('projector')) this.advancing.start();
  }

  async stop(): Promise<void> {
    this.notifications.stop();
    await Promise.all([this.advancing.stop(), this.following.stop()]);
  }

  /** Resolves once the read tables show the log up to `position`, which by default is its end. */
  async caughtUp(position?: number, patienceMs = CATCH_UP_TIMEOUT_MS): Promise<void> {
    const waiter = { position: position ?? (await this.store.head()), resolve: (): void => {} };
    if (waiter.position <= this.position) return;
    const reached = new Promise<void>((resolve) => (waiter.resolve = resolve));
    this.waiters.add(waiter);
    // With no projections there are no notifications, and a lost connection drops some.
    if (this.waiters.size === 1) this.following.wake();
    try {
      await withTimeout(reached, patienceMs, () => new ReadTablesBehind());
    } catch (behind) {
      const outage = await withTimeout(this.storage.outage(), POLL_MS, () => behind as Error);
      throw new ReadTablesBehind(outage === 'full');
    } finally {
      this.waiters.delete(waiter);
    }
  }

  /** Hears of events once the read tables show them. A restart forgets, so this may only wake things up. */
  onAdvance(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async lagSeconds(): Promise<number> {
    const { position } = await this.projections.progress();
    const oldest = await this.storage.db.event.findUnique({ where: { position: position + 1 }, select: { at: true } });
    return oldest ? Math.max(0, Date.now() - oldest.at.getTime()) / 1000 : 0;
  }

  private async follow(): Promise<number> {
    const reached = (await this.projections.progress()).position;
    // Before the waiters hear of it, so that this process can name any command that it acknowledged, should it be lost.
    if (reached !== this.position) await this.storage.witness();
    this.position = reached;
    for (const { position, resolve } of this.waiters) if (position <= this.position) resolve();

    const limit = Math.min(ANNOUNCED_AT_ONCE, this.position - this.announced);
    const pause = this.waiters.size > 0 ? AWAITED_POLL_MS : POLL_MS;
    if (limit <= 0) return pause;
    if (this.listeners.size > 0) this.announce(await this.store.readAll({ after: this.announced, limit }));
    this.announced += limit;
    return this.announced < this.position ? 0 : pause;
  }

  private announce(events: Recorded[]): void {
    for (const listener of this.listeners) {
      try {
        listener(events);
      } catch (err) {
        this.log.error({ err }, 'A listener to the read tables failed');
      }
    }
  }
}
