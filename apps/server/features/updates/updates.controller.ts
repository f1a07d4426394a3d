import { finished, PassThrough } from 'node:stream';
import { Controller, type OnModuleDestroy, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Actor, clustersOf, Refusal, seesCluster } from '#domain';
import type { Recorded } from '#event-store';
import { Gate } from '../../core/gate/gate.ts';
import { Authenticator } from '../../core/identity/authenticator.ts';
import { Projector } from '../../platform/index.ts';
import { Caller } from '../../core/api/context.ts';
import { Route } from '../../core/api/route.ts';

const TICK_MS = 250;
const HEARTBEAT_MS = 15_000;
const MAX_STREAMS_PER_USER = 50;

@Controller()
export class UpdatesController implements OnModuleDestroy {
  /** The open streams, and whose each is. */
  private readonly streams = new Map<PassThrough, string>();

  constructor(
    private readonly gate: Gate,
    private readonly authenticator: Authenticator,
    private readonly projector: Projector,
  ) {}

  @Route('GET /updates', {
    summary: 'Be told when something has changed',
    allow: 'read',
    keepsToOwnClusters: true,
    produces: 'text/event-stream',
  })
  streamUpdates(@Caller() { user }: Actor, @Req() request: FastifyRequest, @Res() reply: FastifyReply): void {
    const stream = this.open(user);
    const proof = this.gate.proofOf(request);
    let unseen: Recorded[] = [];
    let lastWrite = Date.now();

    const tell = async (): Promise<void> => {
      if (unseen.length === 0 && Date.now() - lastWrite < HEARTBEAT_MS) return;
      const events = unseen;
      unseen = [];
      // Asked again each time, so that the stream ends with its session and follows its user's tenants.
      const { actor } = await this.authenticator.recall(proof);
      const changed = events.some((recorded) => concerns(actor, recorded));
      if (!stream.writable || (!changed && Date.now() - lastWrite < HEARTBEAT_MS)) return;
      lastWrite = Date.now();
      if (!stream.writableNeedDrain) stream.write(changed ? 'event: changed\ndata: {}\n\n' : ':\n\n');
    };

    const unsubscribe = this.projector.onAdvance((events) => unseen.push(...events));
    const timer = setInterval(() => void tell().catch(() => stream.end()), TICK_MS);
    // Unlike a `close` listener, this also fires for a page that left while it was being authenticated.
    finished(reply.raw, () => {
      unsubscribe();
      clearInterval(timer);
      this.streams.delete(stream);
    });
    stream.write('event: ready\ndata: {}\n\n');
    void reply
      .headers({ 'content-type': 'text/event-stream', 'x-accel-buffering': 'no', connection: 'close' })
      .send(stream);
  }

  /** An open stream would hold up a graceful shutdown for ever. */
  onModuleDestroy(): void {
    for (const stream of this.streams.keys()) stream.end();
  }

  private open(user: string): PassThrough {
    if ([...this.streams.values()].filter((owner) => owner === user).length >= MAX_STREAMS_PER_USER) {
      throw new Refusal(
        'rate-limited',
        'too-many-streams',
        `You already have ${MAX_STREAMS_PER_USER} streams of updates open.`,
        'Close some pages.',
      );
    }
    const stream = new PassThrough();
    this.streams.set(stream, user);
    return stream;
  }
}

function concerns(actor: Actor, { event }: Recorded): boolean {
  const { cluster, user } = event as { cluster?: string; user?: string };
  if (!clustersOf(actor) || user === actor.user) return true;
  return cluster !== undefined && seesCluster(actor, cluster);
}
