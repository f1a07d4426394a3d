import { createHash } from 'node:crypto';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { AgentReport, ReportReceipt } from '#contracts';
import type { ClusterState, Tenant } from '#domain';
import { modelOperatorPolicies, observations, Refusal, replaceInventory, tenancy } from '#domain';
import { Blobs, Database, EventStore, type Work } from '#event-store';
import { Analysis } from '../../../core/analysis/analysis.ts';
import { decideOnCluster, loadCluster } from '../../../core/clusters/log.ts';
import { NamespaceOwners } from '../../../core/clusters/ownership/namespace-owners.ts';
import { type LastPlacement, newPlacementName, Placements } from '../../../core/revisions/placements.ts';
import { Revisions } from '../../../core/revisions/revisions.ts';
import { CommandOf, WHOLE_CLUSTER } from '../../../core/api/index.ts';
import { Projector } from '../../../platform/index.ts';
import { Contacts } from '../../../core/live/contacts.ts';
import { type Unrecorded, unrecordedIn } from './unrecorded.ts';
import { BLOBS } from '../../../core/upcasters.ts';
import readReportTask from './read-report.task.ts';

export class RecordReport extends CommandOf<{ cluster: string; report: AgentReport }, ReportReceipt> {}

interface ReportContext {
  readonly state: ClusterState;
  readonly tenants: readonly Tenant[];
  /** Hash of the state that the agent's next delta must apply to. Only a merge that hands a policy over changes it. */
  readonly base: string;
}

@CommandHandler(RecordReport)
export class RecordReportHandler implements ICommandHandler<RecordReport> {
  constructor(
    private readonly store: EventStore,
    private readonly db: Database,
    private readonly blobs: Blobs,
    private readonly projector: Projector,
    private readonly revisions: Revisions,
    private readonly placements: Placements,
    private readonly analysis: Analysis,
    private readonly contacts: Contacts,
    private readonly owners: NamespaceOwners,
  ) {}

  async execute(command: RecordReport): Promise<ReportReceipt> {
    const { cluster, report } = command;
    if (!isHeartbeat(report)) await this.projector.caughtUp();
    const last = await this.placements.last(cluster);
    const before = await currentOf(this.store, cluster, last.placement?.inventory.hash);
    if (report.kind === 'difference') requireBase(report.base, before);
    const { state, base } = isHeartbeat(report) ? before : await this.record(command, before, last);
    await this.contacts.heard(cluster, report);
    return { base, revision: state.revision };
  }

  private async record(
    { context, cluster, report }: RecordReport,
    { state, tenants, base }: ReportContext,
    { serial, placement }: LastPlacement,
  ): Promise<ReportContext> {
    await this.projector.caughtUp();
    const facts = await this.revisions.facts({ cluster, revision: state.revision });
    const placed = placement?.isRecorded ? undefined : placement?.inventory;
    const input = { report, stored: facts.inventory, placed, settings: state.settings, tenants };
    const read = await this.analysis.run(readReportTask, input, { lane: 'sync', turn: `${cluster}/agent` });
    const update = read.inventory && {
      inventory: { ...read.inventory.summary, hash: await this.blobs.put(BLOBS.inventory, read.inventory.blob) },
      namespaces: read.inventory.namespaces,
    };
    const moved = read.placement && { ...read.placement, name: newPlacementName() };

    // No idempotency key is needed: a repeated full report changes nothing, and a repeated delta has a stale base.
    const { result, position } = await this.store.execute({ ...context, idempotency: undefined }, async (work) => {
      await loadCluster(work, cluster);
      await this.projector.caughtUp();
      const name = (await this.placements.last(cluster)).placement?.inventory.hash;
      requireBase(base, await currentOf(work, cluster, name));
      if (read.labelling) await this.owners.follow(work, cluster, read.labelling);
      if (update) await decideOnCluster(work, cluster, (now) => replaceInventory(now, update));
      await this.append(work, cluster, await unrecordedIn(this.db, cluster, report, read.policies));
      return currentOf(work, cluster, update ? undefined : (moved?.name ?? name));
    });
    // Until the tables hold a first report, every merged policy would seem to be missing.
    await this.projector.caughtUp(position, WHOLE_CLUSTER.patienceMs);
    if (moved && !(await this.placements.add({ cluster, serial: serial + 1, revision: state.revision }, moved)))
      throw gap();
    return result;
  }

  private async append(work: Work, cluster: string, unrecorded: Unrecorded): Promise<void> {
    const { observation, operators, edits, failures } = unrecorded;
    if (edits.total > 0) {
      const content = await this.blobs.put(BLOBS.operatorEdit, operators);
      await decideOnCluster(work, cluster, (state) => modelOperatorPolicies(state, content, edits));
    }
    const policies = observation.put.length + observation.delete.length;
    // The first report is on record even if the cluster has no policy, since every merged one is then missing.
    if (policies === 0 && (await this.db.watch.count({ where: { cluster, observed: true } })) > 0) return;
    const content = await this.blobs.put(BLOBS.observation, observation);
    work.append(observations, cluster, [{ type: 'PoliciesObserved', cluster, content, policies }, ...failures]);
  }
}

/** `placement` names where the pods have moved, since the last inventory that did more than that. */
async function currentOf(
  from: Pick<Work, 'load'>,
  cluster: string,
  placement: string | undefined,
): Promise<ReportContext> {
  const state = await loadCluster(from, cluster);
  const { inventory, adopted, settings } = state;
  const observed = await from.load(observations, cluster);
  const tenants = await from.load(tenancy, cluster);
  const owned = tenants.flatMap(({ namespaces }) => namespaces).sort();
  // When any of these moves, every live policy must be looked at again to tell whose it is.
  const owners = [settings.profile, settings.checks.systemNamespaces, owned];
  // Left out while they are unset, so that the base which an agent holds outlasts an upgrade from 0.1.0.
  const later = [settings.appliedBy, state.handedOverAt].filter((part) => part !== undefined);
  const parts = [observed, placement ?? inventory, adopted, ...owners, ...later];
  return { state, tenants, base: createHash('sha256').update(JSON.stringify(parts)).digest('hex') };
}

function requireBase(base: string, current: ReportContext): void {
  if (base !== current.base) throw gap();
}

function gap(): Refusal {
  const happened = 'What the server holds of the cluster is not what this report starts from.';
  return new Refusal('conflict', 'report-gap', happened, 'Send a whole report.');
}

function isHeartbeat(report: AgentReport): boolean {
  return report.kind === 'difference' && !report.inventory && report.policies.length + report.deleted.length === 0;
}
