import { Injectable, type OnModuleInit } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Token } from '#contracts';
import { groupsOpenTo, type Membership, Refusal, roleNamed, ROLES, tenancy, users } from '#domain';
import { Database, type Rows } from '#event-store';
import { Projector } from '../../platform/index.ts';
import type { Identity } from '../api/index.ts';
import { digestOf } from './secrets.ts';
import { admissionsIn, tokenView } from './views.ts';

export interface Proof {
  readonly kind: 'token' | 'cookie';
  readonly secret: string;
}

type Found = Rows.Token & Pick<Rows.User, 'admissions'> & { memberships: Membership[]; held: string[] };

const RECALL_MS = 1000;

@Injectable()
export class Authenticator implements OnModuleInit {
  // Promises, so that a look-up under way when the cache is cleared cannot put its old answer back.
  private readonly recent = new LRUCache<string, Promise<Identity>>({ max: 10_000, ttl: RECALL_MS });

  constructor(
    private readonly db: Database,
    private readonly projector: Projector,
  ) {}

  onModuleInit(): void {
    this.projector.onAdvance((events) => {
      const touchesAccess = events.some(
        ({ stream, event }) =>
          ['ClusterDeleted', 'ClusterRestored'].includes(event.type) ||
          [users, tenancy].some(({ name }) => stream.startsWith(`${name}/`)),
      );
      if (touchesAccess) this.forget();
    });
  }

  /** Who holds this secret now. */
  async identify({ kind, secret }: Proof): Promise<Identity> {
    const digest = digestOf(secret);
    const [row] = await this.db.lookUp<Found>`
      SELECT tokens.*, ARRAY(
        SELECT json_build_object('cluster', cluster, 'tenant', name, 'namespaces', namespaces) FROM tenants
        WHERE role = 'member' AND members @> ARRAY[tokens.user]
          AND cluster NOT IN (SELECT name FROM clusters WHERE deleted_at IS NOT NULL)
        ORDER BY cluster, name) AS memberships,
        coalesce((SELECT admissions FROM users WHERE name = tokens.user), '[]') AS admissions,
        (SELECT roles || cluster_roles FROM users WHERE name = tokens.user) AS held
      FROM tokens
      WHERE digest = ${kind === 'token' ? digest : null} OR id = (
        SELECT token_id FROM sessions
        WHERE digest = ${kind === 'cookie' ? digest : null} AND kind = 'cookie' AND expires_at > ${new Date()})`;
    const token = row && tokenView(row);
    if (!row || token?.status !== 'active') throw kind === 'token' ? badToken(token) : sessionEnded();
    const { user, role, issuers, cluster, clusters } = token;
    const actor = { user, role, issuers, cluster, clusters, memberships: row.memberships };
    const roles = ROLES.filter((it) => row.held.some((name) => roleNamed(name).role === it));
    return { actor: { ...actor, groups: groupsOpenTo(actor, admissionsIn(row)) }, token, roles, via: kind };
  }

  /** As `identify`, but up to a second old, which spares a run of queries its look-ups. Commands never use it. */
  async recall(proof: Proof): Promise<Identity> {
    const key = `${proof.kind} ${digestOf(proof.secret)}`;
    const identity = this.recent.get(key) ?? this.identify(proof);
    this.recent.set(key, identity, { noUpdateTTL: this.recent.has(key) });
    try {
      return await identity;
    } catch (error) {
      this.recent.delete(key);
      throw error;
    }
  }

  forget(): void {
    this.recent.clear();
  }
}

function badToken(token: Token | undefined): Refusal {
  const remedy = 'Ask an admin for a new one.';
  if (token?.status === 'expired') {
    return new Refusal('unauthenticated', 'token-expired', `The token expired at ${token.expiresAt}.`, remedy);
  }
  if (token) return new Refusal('unauthenticated', 'token-revoked', 'The token has been revoked.', remedy);
  return new Refusal(
    'unauthenticated',
    'unknown-token',
    'This server does not know the token.',
    'Check that it was copied whole, and is for this server.',
  );
}

function sessionEnded(): Refusal {
  return new Refusal('unauthenticated', 'session-ended', 'Your session has ended.', 'Sign in again.');
}
