import type { Activity, Change, RelatedChange } from '#contracts';
import { type Actor, type ChangeContent, type ChangeState, scopeOf, statusOf } from '#domain';
import type { Database } from '#event-store';
import { hashOf, type Policy } from '#manifests';
import { seesPolicy } from '../../../core/access/disclosure.ts';
import { isParty } from '../../../core/access/involvement.ts';
import { stateOf } from '../changes.projection.ts';
import { byId } from '../drafts.ts';

/** The reverts of a merged change that are open or merged, oldest first. */
export async function revertsOf(db: Database, { id, outcome }: ChangeState): Promise<ChangeState[]> {
  if (outcome !== 'merged') return [];
  const rows = await db.change.findMany({
    where: { reverts: id, status: { notIn: ['rejected', 'withdrawn'] } },
    select: { state: true },
    orderBy: { id: 'asc' },
  });
  return rows.map(stateOf);
}

export async function relatedTo(
  db: Database,
  caller: Actor,
  change: ChangeState,
  content: ChangeContent,
): Promise<RelatedChange[]> {
  const { cluster, outcome, evaluation } = change;
  const own = (policy: string): boolean => seesPolicy(scopeOf(caller, cluster), policy);
  const before = byId(content.before);
  const conflicts = outcome ? [] : (evaluation?.conflicts ?? []);
  const edits = (ids: readonly string[], span: (id: string) => Span): Promise<ChangeState[]> =>
    editorsOf(db, cluster, new Map(ids.filter(own).map((id) => [id, span(id)])));
  const groups = [
    ['revert', await revertsOf(db, change)],
    ['conflict', await edits(conflicts, (id) => ({ from: before.get(id) }))],
    [
      'overwritten',
      await edits(content.overwrites ?? [], (id) => ({
        from: content.formerBases?.[id]?.[0] ?? undefined,
        until: change.mergedAs,
      })),
    ],
  ] as const;
  return groups.flatMap(([relation, others]) =>
    others
      .filter((other) => isParty(caller, other))
      .map((other) => ({ relation, change: other.id, title: other.proposal.title, status: statusOf(other) })),
  );
}

export async function promotedFrom(db: Database, caller: Actor, change: ChangeState): Promise<Change['promotedFrom']> {
  if (!change.promotedFrom) return undefined;
  const source = stateOf(await db.change.findUniqueOrThrow({ where: { id: change.promotedFrom.change } }));
  return isParty(caller, source) ? { change: source.id, cluster: source.cluster } : undefined;
}

/** From when a policy last had this form, or did not exist, until before a revision. */
interface Span {
  readonly from: Policy | undefined;
  readonly until?: number;
}

async function editorsOf(db: Database, cluster: string, spans: ReadonlyMap<string, Span>): Promise<ChangeState[]> {
  if (spans.size === 0) return [];
  const versions = await db.policyVersion.findMany({
    where: { cluster, policy: { in: [...spans.keys()] } },
    select: { policy: true, since: true, until: true, hash: true },
    orderBy: { since: 'asc' },
  });
  const numbers = [...spans].flatMap(([id, { from, until = Infinity }]) => {
    const own = versions.filter(({ policy, since }) => policy === id && since < until);
    const hash = from && hashOf(from);
    const start = own.findLast((it, i) => (hash ? it.hash === hash : it.since !== own[i - 1]?.until));
    const first = (hash ? start?.until : start?.since) ?? Infinity;
    return own.flatMap((it) => [it.since, it.until ?? Infinity]).filter((number) => number >= first && number < until);
  });
  const rows = await db.lookUp<{ state: string }>`
    SELECT state FROM changes WHERE id IN (
      SELECT (merge->>'change')::int FROM revisions WHERE cluster = ${cluster} AND number = ANY(${numbers}))
    ORDER BY id`;
  return rows.map(stateOf);
}

/** The access requests that a change answers. A member sees their own, and those with an end in their namespaces. */
export async function requestsFor(db: Database, caller: Actor, { id, cluster }: ChangeState): Promise<number[]> {
  const scope = scopeOf(caller, cluster);
  const rows = await db.lookUp<{ id: number; requester: string; namespaces: string[] }>`
    SELECT id, requester, namespaces FROM access_requests WHERE cluster = ${cluster} AND change = ${id} ORDER BY id`;
  return rows
    .filter(
      (row) =>
        scope.everything || row.requester === caller.user || row.namespaces.some((it) => scope.namespaces.has(it)),
    )
    .map((row) => row.id);
}

/** The last version in which a user did anything. */
export function lastSeenBy(user: string, activity: readonly Activity[]): number | undefined {
  const upToTheirs = activity.slice(0, activity.findLastIndex(({ by }) => by === user) + 1);
  return upToTheirs.filter(({ kind }) => kind === 'submitted' || kind === 'revised').length || undefined;
}
