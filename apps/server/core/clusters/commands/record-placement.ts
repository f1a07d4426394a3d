import { Injectable } from '@nestjs/common';
import { recordPlacement } from '#domain';
import { Blobs, EventStore } from '#event-store';
import { Projector, SYSTEM } from '../../../platform/index.ts';
import { Analysis } from '../../analysis/analysis.ts';
import { Placements } from '../../revisions/placements.ts';
import { Revisions } from '../../revisions/revisions.ts';
import { BLOBS } from '../../upcasters.ts';
import { decideOnCluster } from '../log.ts';
import nextInventoryTask from './next-inventory.task.ts';

/** Makes a revision of where the pods run now. An outcome that hangs on that needs one, to be told again later. */
@Injectable()
export class PlacementRecorder {
  constructor(
    private readonly store: EventStore,
    private readonly blobs: Blobs,
    private readonly projector: Projector,
    private readonly revisions: Revisions,
    private readonly placements: Placements,
    private readonly analysis: Analysis,
  ) {}

  /** Does nothing unless pods have moved since the last revision. */
  async record(cluster: string): Promise<void> {
    const { inventory: stored } = await this.revisions.facts(await this.revisions.resolve(cluster));
    const next = (await this.placements.pending(cluster))?.inventory.hash;
    if (!stored || !next) return;
    const scheduling = { lane: 'sync', turn: `${cluster}/agent` } as const;
    const { blob, summary } = await this.analysis.run(nextInventoryTask, { stored, next }, scheduling);
    const inventory = { ...summary, hash: await this.blobs.put(BLOBS.inventory, blob), placement: next };
    const { position } = await this.store.execute(SYSTEM, (work) =>
      decideOnCluster(work, cluster, (state) => recordPlacement(state, stored.hash, inventory)),
    );
    await this.projector.caughtUp(position);
  }
}
