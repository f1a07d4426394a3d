import { Controller, Query } from '@nestjs/common';
import { AtRevision, AtRevisionOrLive, PriorityMap, Renumbering, Slot, SlotQuery } from '#contracts';
import { Database } from '#event-store';
import { proposedPriorities } from '../changes/queries/proposed-priorities.ts';
import { Revisions } from '../../core/revisions/revisions.ts';
import { Route } from '../../core/api/index.ts';
import { AskedBy, type Asker, RevisionQueries } from '../../core/analysis/revision-queries.ts';
import mapTask, { type WithProposedPriorities } from './map.task.ts';
import renumberingTask from './renumbering.task.ts';
import slotTask from './slot.task.ts';

@Controller()
export class PrioritiesController {
  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
    private readonly revisionQueries: RevisionQueries,
  ) {}

  @Route('GET /clusters/:cluster/priorities', {
    summary: 'Show the used, free and proposed priorities',
    allow: 'export',
    query: AtRevisionOrLive,
    returns: PriorityMap,
  })
  async getPriorityMap(@AskedBy() asker: Asker, @Query() query: AtRevisionOrLive): Promise<PriorityMap> {
    return this.revisionQueries.ask('light', mapTask, asker, await this.withProposedPriorities(asker, query));
  }

  @Route('GET /clusters/:cluster/priorities/slot', {
    summary: 'Suggest a priority before or after a policy',
    allow: 'export',
    query: SlotQuery,
    returns: Slot,
  })
  async suggestSlot(@AskedBy() asker: Asker, @Query() query: SlotQuery): Promise<Slot> {
    return this.revisionQueries.ask('heavy', slotTask, asker, await this.withProposedPriorities(asker, query));
  }

  @Route('GET /clusters/:cluster/priorities/renumbering', {
    summary: 'Propose priorities that restore the minimum gap, in the same order',
    allow: 'export',
    query: AtRevision,
    returns: Renumbering,
  })
  proposeRenumbering(@AskedBy() asker: Asker, @Query() query: AtRevision): Promise<Renumbering> {
    return this.revisionQueries.ask('heavy', renumberingTask, asker, query);
  }

  private async withProposedPriorities<Asked extends AtRevision>(
    { cluster }: Asker,
    query: Asked,
  ): Promise<Asked & WithProposedPriorities> {
    const head = await this.revisions.resolve(cluster);
    const { revision = head.revision } = query;
    if (revision !== head.revision) return { ...query, proposals: [] };
    return { ...query, revision, proposals: await proposedPriorities(this.db, cluster) };
  }
}
