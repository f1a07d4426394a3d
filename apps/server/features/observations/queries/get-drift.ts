import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { LRUCache } from 'lru-cache';
import type { Drift, DriftedPolicy, DriftKind, DriftQuery, Impact } from '#contracts';
import { type Scope, scopeOf } from '#domain';
import { Database, type Prisma, type Rows } from '#event-store';
import { hashOf, type Policy, writePolicy } from '#manifests';
import { seesPolicy } from '../../../core/access/disclosure.ts';
import { Analysis } from '../../../core/analysis/analysis.ts';
import { NO_IMPACT } from '../../../core/analysis/impact-view.ts';
import impactTask from '../../../core/analysis/impact.task.ts';
import type { Asker } from '../../../core/analysis/revision-queries.ts';
import { QueryOf } from '../../../core/api/index.ts';
import { type RevisionRef, Revisions } from '../../../core/revisions/revisions.ts';
import { Contacts } from '../../../core/live/contacts.ts';
import { contestedIn, DRIFTED, isAdoptable, livePolicies, visibleIn } from '../../../core/live/rows.ts';
import { Adoptions } from '../adoptions.ts';

const MAX_LISTED = 200;
const LISTED = { orderBy: { policy: 'asc' }, take: MAX_LISTED } as const;

export class GetDrift extends QueryOf<Asker & { query: DriftQuery }, Drift> {}

@QueryHandler(GetDrift)
export class GetDriftHandler implements IQueryHandler<GetDrift> {
  // A page asks again after every event, and drift moves far less often than that.
  private readonly impacts = new LRUCache<string, Impact>({ max: 50 });

  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
    private readonly contacts: Contacts,
    private readonly analysis: Analysis,
    private readonly adoptions: Adoptions,
  ) {}

  async execute({ caller, cluster, query }: GetDrift): Promise<Drift> {
    const at = await this.revisions.resolve(cluster);
    const scope = scopeOf(caller, cluster);
    const agent = await this.contacts.status(cluster, scope);
    const heldBack = (await this.revisions.heldBack(at)).filter((policy) => seesPolicy(scope, policy));
    const heading = { agent, revision: at.revision, heldBack: heldBack.slice(0, MAX_LISTED) };
    if (agent.state === 'never-reported') {
      return { ...heading, total: 0, items: [], impact: NO_IMPACT, notApplied: [], contested: [], invalid: [] };
    }

    const where = { ...visibleIn(cluster, scope), policy: query.policy };
    const drifted = await this.db.livePolicy.findMany({ where: { ...where, ...DRIFTED }, orderBy: { policy: 'asc' } });
    const onTheirWay = { ...where, agreement: 'not-applied', NOT: { policy: { in: heldBack } } };
    return {
      ...heading,
      total: drifted.length,
      items: await this.items(at, scope, drifted.slice(0, MAX_LISTED)),
      impact: await this.impact(await this.revisions.placed(at), drifted.filter(isAdoptable), scope),
      notApplied: (await this.list(onTheirWay)).map(({ policy }) => policy),
      contested: await contestedIn(this.db, where, MAX_LISTED),
      invalid: await this.list({ ...where, faults: { isEmpty: false } }),
    };
  }

  private list(where: Prisma.LivePolicyWhereInput): Promise<Drift['invalid']> {
    return this.db.livePolicy.findMany({ where, select: { policy: true, faults: true }, ...LISTED });
  }

  private async items(at: RevisionRef, scope: Scope, rows: readonly Rows.LivePolicy[]): Promise<DriftedPolicy[]> {
    const merged = await this.revisions.policies(
      at,
      rows.map(({ policy }) => policy),
    );
    const open = await this.adoptions.open(at.cluster, scope, rows.filter(isAdoptable));
    return rows.map((row) => ({
      policy: row.policy,
      kind: row.agreement as DriftKind,
      since: row.changedAt.toISOString(),
      merged: yamlOf(merged.get(row.policy)?.manifest),
      live: yamlOf(row.manifest),
      adoptable: isAdoptable(row),
      adoptedBy: open.find(({ policies }) => policies.includes(row.policy))?.change,
    }));
  }

  private async impact(from: RevisionRef, rows: readonly Rows.LivePolicy[], scope: Scope): Promise<Impact> {
    if (rows.length === 0) return NO_IMPACT;
    const asker = scope.everything ? 'all' : [...scope.namespaces].sort().join();
    const forms = rows.map(({ policy, live }) => [policy, live]);
    const key = hashOf([from, asker, forms]);
    const known = this.impacts.get(key);
    if (known) return known;

    const edit = {
      put: livePolicies(rows),
      delete: rows.filter(({ manifest }) => manifest === null).map(({ policy }) => policy),
    };
    const scheduling = { lane: scope.everything ? 'heavy' : 'light', turn: `drift/${from.cluster}/${asker}` } as const;
    const impact = await this.analysis.run(impactTask, { from, edit, scope }, scheduling);
    this.impacts.set(key, impact);
    return impact;
  }
}

function yamlOf(manifest: string | null | undefined): string | undefined {
  return manifest ? writePolicy(JSON.parse(manifest) as Policy) : undefined;
}
