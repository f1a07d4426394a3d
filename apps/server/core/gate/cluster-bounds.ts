import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { type Actor, Refusal, seesCluster, unknownChange, unknownRequest } from '#domain';
import { Database } from '#event-store';
import { API_PREFIX, type RouteSpec } from '../api/route.ts';
import { unknownGrant } from '../grants/log.ts';

interface Numbered {
  readonly prefix: string;
  readonly unknown: (id: number) => Refusal;
  readonly find: (db: Database, id: number) => Promise<{ cluster: string } | null>;
}

const byId = (id: number): { where: { id: number }; select: { cluster: true } } => ({
  where: { id },
  select: { cluster: true },
});

/** What is addressed by its number alone, and lies in one cluster. */
const NUMBERED: readonly Numbered[] = [
  { prefix: '/changes/:id', unknown: unknownChange, find: (db, id) => db.change.findUnique(byId(id)) },
  { prefix: '/access-requests/:id', unknown: unknownRequest, find: (db, id) => db.accessRequest.findUnique(byId(id)) },
  { prefix: '/grants/:id', unknown: unknownGrant, find: (db, id) => db.grant.findUnique(byId(id)) },
];

/** Keeps a role that is held for some clusters out of all others, on every route, whether its author thought of it or not. */
@Injectable()
export class ClusterBounds {
  constructor(private readonly db: Database) {}

  async enforce(actor: Actor, request: FastifyRequest, spec: RouteSpec): Promise<void> {
    const params = request.params as { cluster?: string; id?: string };
    // `authorize` has looked at a cluster in the path, and the routes for anyone signed in are about the caller alone.
    if (!actor.clusters || params.cluster !== undefined || spec.allow === 'signed-in' || spec.keepsToOwnClusters)
      return;

    const numbered = NUMBERED.find(({ prefix }) => request.routeOptions.url?.startsWith(API_PREFIX + prefix));
    if (!numbered) {
      throw new Refusal(
        'forbidden',
        'needs-every-cluster',
        `This concerns every cluster, and you hold the ${actor.role} role for ${actor.clusters.join(', ')} only.`,
        'Ask an admin, or someone who holds the role for every cluster.',
      );
    }
    const id = Number(params.id);
    const found = z.int32().safeParse(id).success ? await numbered.find(this.db, id) : null;
    if (!found || !seesCluster(actor, found.cluster)) throw numbered.unknown(id);
  }
}
