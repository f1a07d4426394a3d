import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import type { Finding } from '#checks';
import type { AdoptedPolicy, Basis, ChangeContent, ClusterEvent, LoggedChangeEvent } from '#domain';
import { Blobs, type Database, type Rows, verifyLog } from '#event-store';
import type { Deployment } from '../../bench/server/deployment.ts';
import { spawnTierline } from '../../bench/server/process.ts';
import { dumpReadTables } from '../../libs/event-store/testing/dump.ts';
import type { Report } from '../../apps/server/core/analysis/reports.ts';
import { BLOBS } from '../../apps/server/core/upcasters.ts';
import type { Failover, Ledger, Sent } from './ledger.ts';
import type { Branch, Remote } from './parts/remote.ts';

/** The log has other events too, which the checks pass over. */
export type Logged = (
  | ClusterEvent
  | LoggedChangeEvent
  | { readonly type: 'RevisionExported'; readonly revision: number; readonly commit: string }
) & { readonly requestId: string | null };

export function toLogged({ type, data, requestId }: Pick<Rows.Event, 'type' | 'data' | 'requestId'>): Logged {
  return { ...JSON.parse(data), type, requestId } as Logged;
}

/** Plain data, so that the checks owe nothing to the code that they judge. */
export interface Evidence {
  readonly sent: readonly Sent[];
  readonly failedRequests: readonly string[];
  readonly failovers: readonly Failover[];
  readonly untrueProbes: readonly string[];
  /** How often each process ended by itself. */
  readonly exits: readonly { readonly role: string; readonly count: number }[];
  readonly rows: readonly Rows.Event[];
  readonly events: readonly Logged[];
  /** By hash. */
  readonly contents: ReadonlyMap<string, ChangeContent>;
  /** By the hash of their report. */
  readonly findings: ReadonlyMap<string, readonly Finding[]>;
  /** For each change, the last revision on which it was evaluated without a new outcome. */
  readonly recheckedAt: ReadonlyMap<number, number>;
  readonly adopted: readonly AdoptedPolicy[];
  /** What the product's own verification of events and blobs found. */
  readonly unverified: readonly string[];
  readonly branch: Branch;
  readonly liveTables: Readonly<Record<string, readonly string[]>>;
  readonly rebuiltTables: Readonly<Record<string, readonly string[]>>;
}

/** Kills the processes first, so that nothing moves while it looks. */
export async function gatherEvidence(deployment: Deployment, ledger: Ledger, remote: Remote): Promise<Evidence> {
  await Promise.all(deployment.processes.map((each) => each.kill()));
  return deployment.withStorage(async ({ db }) => {
    const liveTables = await dumpReadTables(db);
    const rechecks = await db.recheck.findMany();
    await rebuild(deployment);
    const rows = await db.event.findMany({ orderBy: { position: 'asc' } });
    const events = rows.map(toLogged);
    return {
      sent: ledger.sent,
      failedRequests: ledger.failed,
      failovers: ledger.failovers,
      untrueProbes: ledger.untrueProbes,
      exits: deployment.processes.map(({ role, crashes }) => ({ role, count: crashes })),
      rows,
      events,
      ...(await readBlobs(db, events)),
      recheckedAt: new Map(rechecks.map(({ change, basis }) => [change, (JSON.parse(basis) as Basis).revision])),
      unverified: (await verifyLog(db)).faults,
      branch: remote.read(),
      liveTables,
      rebuiltTables: await dumpReadTables(db),
    };
  });
}

async function readBlobs(
  db: Database,
  events: readonly Logged[],
): Promise<Pick<Evidence, 'contents' | 'findings' | 'adopted'>> {
  const blobs = new Blobs(db);
  const contents = new Map<string, ChangeContent>();
  const findings = new Map<string, readonly Finding[]>();
  let adopted: AdoptedPolicy[] = [];
  for (const event of events) {
    if (event.type === 'PoliciesAdopted') adopted = await blobs.get(BLOBS.adoption, event.policies);
    if (event.type === 'PoliciesMerged') contents.set(event.content, await blobs.get(BLOBS.change, event.content));
    const report = event.type === 'ChangeEvaluated' && event.evaluation.report;
    if (report) findings.set(report, (await blobs.get<Report>(BLOBS.report, report)).findings);
  }
  return { contents, findings, adopted };
}

async function rebuild({ env }: Deployment): Promise<void> {
  const child = spawnTierline(['rebuild'], env);
  const [complaint, [code]] = await Promise.all([text(child.stderr!), once(child, 'close'), text(child.stdout!)]);
  if (code !== 0) throw new Error(`The rebuild failed:\n${complaint}`);
}
