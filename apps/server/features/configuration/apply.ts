import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { ConfigurationPlan, ConfigurationRequest } from '#contracts';
import { Refusal } from '#domain';
import { Database, EventStore, type Work } from '#event-store';
import { hashOf } from '#manifests';
import { CommandOf } from '../../core/api/index.ts';
import { joinTenantsOf } from '../../core/clusters/ownership/group-members.ts';
import { NamespaceOwners } from '../../core/clusters/ownership/namespace-owners.ts';
import { Projector } from '../../platform/index.ts';
import { Application } from './application.ts';
import { applyApprovalRules, applyGates, applyGuarantees, ensureCluster } from './apply-cluster.ts';
import { applyOrders } from './apply-orders.ts';
import { applyTenants } from './apply-tenants.ts';
import { applyUsers, createMembers, requireStillAdmin } from './apply-users.ts';
import { acrossClusters, clusterEntries, type Entry, orderEntries, statedUsers, userEntries } from './entries.ts';
import { StatedFile } from './file.ts';
import { effectsBetween, type Ownership, ownershipOf, stepsBetween } from './plan.ts';

export class ApplyConfiguration extends CommandOf<{ request: ConfigurationRequest }, ConfigurationPlan> {}

/**
 * Puts a file through the deciders of the single commands, in one transaction. The plan is read off what they did, and
 * a dry run is the same work thrown away, so a preview cannot say anything other than the apply would do.
 */
@CommandHandler(ApplyConfiguration)
export class ApplyConfigurationHandler implements ICommandHandler<ApplyConfiguration> {
  constructor(
    private readonly store: EventStore,
    private readonly db: Database,
    private readonly projector: Projector,
    private readonly owners: NamespaceOwners,
  ) {}

  async execute({ context, request }: ApplyConfiguration): Promise<ConfigurationPlan> {
    const { prune = false, dryRun = false, digest } = request;
    const file = new StatedFile(request.file);
    const decide = async (work: Work): Promise<ConfigurationPlan> => {
      const plan = await this.apply(new Application(work, file, context.caller, prune));
      if (digest !== undefined && digest !== plan.digest) throw stalePreview();
      return { applied: !dryRun, ...plan };
    };
    return dryRun ? this.store.rehearse(decide) : (await this.store.execute(context, decide)).result;
  }

  private async apply(application: Application): Promise<Omit<ConfigurationPlan, 'applied'>> {
    const { work, file } = application;
    const { clusters, users } = file.value;
    await requireStillAdmin(application);
    await this.projector.caughtUp();
    const held = users ? await statedUsers(this.db) : [];
    const people = new Set([...file.members(), ...[...held, ...(users ?? [])].map(({ name }) => name)]);
    const before = await this.snapshot(application, people);

    for (const [i, name] of clusters.entries()) await file.at(['clusters', i], () => ensureCluster(application, name));
    await createMembers(application);
    const regrouped = await applyUsers(application, held);
    for (const cluster of clusters) {
      // The tenants come after the gates, which say what the platform's namespaces are.
      await applyGates(application, cluster);
      await applyApprovalRules(application, cluster);
      await applyTenants(application, this.owners, cluster);
      await applyGuarantees(application, cluster);
    }
    // Last, because new tenants took their members from the users' table, which lacks this work's edits.
    await joinTenantsOf({ work, db: this.db, projector: this.projector }, regrouped, clusters);
    await applyOrders(application);

    const after = await this.snapshot(application, people);
    const steps = stepsBetween(before.entries, after.entries);
    const effects = after.ownership.flatMap((now, i) => effectsBetween(before.ownership[i]!, now) ?? []);
    return { digest: hashOf({ steps, effects }), steps, effects, kept: acrossClusters(application.kept) };
  }

  private async snapshot(
    { work, file }: Application,
    people: ReadonlySet<string>,
  ): Promise<{ entries: Entry[]; ownership: Ownership[] }> {
    const entries = [...(await userEntries(work, people)), ...(await orderEntries(work))];
    const ownership: Ownership[] = [];
    for (const cluster of file.value.clusters) {
      entries.push(...(await clusterEntries(work, cluster)));
      ownership.push(await ownershipOf(work, cluster));
    }
    return { entries, ownership };
  }
}

function stalePreview(): Refusal {
  return new Refusal(
    'conflict',
    'stale-preview',
    'The file or the server has changed since the preview, and it would now do something else. Nothing was changed.',
    'Preview it again, and apply that.',
  );
}
