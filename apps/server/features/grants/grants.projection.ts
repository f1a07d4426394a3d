import { type ClusterEvent, grants, type LoggedGrantEvent, reminderTime } from '#domain';
import type { Projection, Recorded, Transaction } from '#event-store';
import { grantIn } from '../../core/grants/log.ts';
import { Projects } from '../../platform/index.ts';

@Projects()
export class GrantsProjection implements Projection<LoggedGrantEvent | ClusterEvent> {
  readonly name = 'grants';
  readonly version = 1;

  async reset(tx: Transaction): Promise<void> {
    await tx.grant.deleteMany();
    await tx.grantPolicy.deleteMany();
    await tx.keepingPolicy.deleteMany();
  }

  async apply(tx: Transaction, { event, stream, at }: Recorded<LoggedGrantEvent | ClusterEvent>): Promise<void> {
    if (event.type === 'PoliciesMerged') await noteKeeping(tx, event.cluster, event.keeping, event.revision);
    if (stream.startsWith(`${grants.name}/`)) await applyToGrant(tx, event as LoggedGrantEvent, at);
  }
}

async function applyToGrant(tx: Transaction, event: LoggedGrantEvent, at: Date): Promise<void> {
  const { grant: id, cluster } = event;
  const row = await tx.grant.findUnique({ where: { id } });
  const grant = grants.evolve(row ? grantIn(row) : undefined, event)!;
  const until = grant.until === undefined ? null : new Date(grant.until);
  const termBegan = event.type === 'GrantMade' ? new Date(event.grantedAt) : event.type === 'GrantExtended' && at;
  const remindAt = termBegan ? until && reminderTime(termBegan, until) : row!.remindAt;
  const failedAt = event.type === 'GrantEndFailed' ? at : row?.failedAt;
  const data = {
    cluster,
    state: JSON.stringify(grant),
    kind: grant.kind,
    change: grant.change,
    namespaces: [...grant.namespaces],
    until,
    remindAt: grant.reminded ? null : remindAt,
    pressing: !grant.ended && Boolean(grant.reminded ?? grant.extension ?? grant.endFailed),
    failedAt: grant.endFailed ? failedAt : null,
    endedAt: grant.ended && at,
  };
  await tx.grant.upsert({ where: { id }, create: { id, ...data }, update: data });

  if (!('holding' in event)) return;
  const { policies, since } = event.holding;
  await tx.grantPolicy.createMany({
    data: policies.map((policy) => ({ grant: id, policy, since })),
    skipDuplicates: true,
  });
  if (event.type === 'GrantMade') await noteKeeping(tx, cluster, event.keeping, since);
}

/** The grants of version 0.1.0 are recorded late, and not in the order of their merges. */
async function noteKeeping(
  tx: Transaction,
  cluster: string,
  policies: readonly string[] = [],
  since: number,
): Promise<void> {
  for (const policy of policies) {
    await tx.$executeRaw`
      INSERT INTO keeping_policies (cluster, policy, since) VALUES (${cluster}, ${policy}, ${since})
      ON CONFLICT (cluster, policy) DO UPDATE SET since = greatest(keeping_policies.since, excluded.since)`;
  }
}
