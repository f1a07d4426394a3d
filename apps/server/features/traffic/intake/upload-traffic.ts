import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { UploadQuery, UploadReceipt } from '#contracts';
import { Refusal } from '#domain';
import { Analysis } from '../../../core/analysis/analysis.ts';
import { CommandOf } from '../../../core/api/index.ts';
import { type RevisionRef, Revisions } from '../../../core/revisions/revisions.ts';
import { History } from '../history.ts';
import fingerprintTask from './fingerprint.task.ts';
import readTask, { type ReadLog } from './read.task.ts';
import { homeOf, intake, Uploads } from './uploads.ts';

export class UploadTraffic extends CommandOf<UploadQuery & { cluster: string; bytes: Uint8Array }, UploadReceipt> {}

@CommandHandler(UploadTraffic)
export class UploadTrafficHandler implements ICommandHandler<UploadTraffic> {
  constructor(
    private readonly revisions: Revisions,
    private readonly analysis: Analysis,
    private readonly history: History,
    private readonly uploads: Uploads,
  ) {}

  async execute({ context, cluster, name, feed = false, key: given, bytes }: UploadTraffic): Promise<UploadReceipt> {
    const row = await this.revisions.existing(cluster);
    const [home, at] = [homeOf(row), await this.revisions.placed({ cluster, revision: row.revision })];
    if (bytes.length === 0) {
      throw new Refusal('invalid', 'empty-upload', `${name} is empty.`, "Send a flow log as the request's body.");
    }
    if (!(await this.revisions.facts(at)).inventory) {
      const happened = `Cluster ${cluster} has no inventory, so no address could be resolved.`;
      throw new Refusal('conflict', 'no-inventory', happened, 'Import one, or start the agent, and upload again.');
    }

    const fingerprint = await this.analysis.run(fingerprintTask, bytes, intake(cluster));
    const key = given === undefined ? fingerprint : `key ${given}`;
    const earlier = await this.uploads.holding(home, key);
    if (earlier !== undefined) return { upload: earlier, duplicate: true, warnings: [] };
    await this.uploads.requireRoom(home);

    const { summary, coverage, warnings } = await this.read(at, name, bytes);
    const added = await this.uploads.add(home, { key, summary, name, isFeed: feed, by: context.actor });
    return { ...added, traffic: added.duplicate ? undefined : coverage, warnings: [...warnings] };
  }

  /** Only a first reading tells how far back the records go, and so whether their addresses have changed hands since. */
  private async read(at: RevisionRef, name: string, bytes: Uint8Array): Promise<ReadLog> {
    const input = { at, name, bytes, undatedAt: Date.now(), updates: [] };
    const first = await this.analysis.run(readTask, input, intake(at.cluster));
    const { window } = first.coverage;
    const updates = window ? await this.history.inventoriesSince(at, new Date(window.first)) : [];
    return updates.length < 2 ? first : this.analysis.run(readTask, { ...input, updates }, intake(at.cluster));
  }
}
