import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { ConfigurationPlan, ConfigurationRequest } from '#contracts';
import { Refusal } from '#domain';
import { EventStore, type Work } from '#event-store';
import { hashOf } from '#manifests';
import { CommandOf } from '../../core/api/index.ts';
import { NamespaceOwners } from '../../core/clusters/ownership/namespace-owners.ts';
import { Application } from './application.ts';
import { applyGates, applyGuarantees, ensureCluster } from './apply-cluster.ts';
import { applyTenants } from './apply-tenants.ts';
import { acrossClusters, clusterEntries, type Entry } from './entries.ts';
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
    const { file } = application;
    const { clusters } = file.value;
    const before = await this.snapshot(application);

    for (const [i, name] of clusters.entries()) await file.at(['clusters', i], () => ensureCluster(application, name));
    for (const cluster of clusters) {
      // The tenants come after the gates, which say what the platform's namespaces are.
      await applyGates(application, cluster);
      await applyTenants(application, this.owners, cluster);
      await applyGuarantees(application, cluster);
    }

    const after = await this.snapshot(application);
    const steps = stepsBetween(before.entries, after.entries);
    const effects = after.ownership.flatMap((now, i) => effectsBetween(before.ownership[i]!, now) ?? []);
    return { digest: hashOf({ steps, effects }), steps, effects, kept: acrossClusters(application.kept) };
  }

  private async snapshot({ work, file }: Application): Promise<{ entries: Entry[]; ownership: Ownership[] }> {
    const [entries, ownership]: [Entry[], Ownership[]] = [[], []];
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
