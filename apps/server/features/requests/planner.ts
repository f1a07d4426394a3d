import { Injectable } from '@nestjs/common';
import type { Ask } from '#contracts';
import { type Asker, RevisionQueries } from '../../core/analysis/revision-queries.ts';
import { Revisions } from '../../core/revisions/revisions.ts';
import deniedTask from './denied.task.ts';
import planTask, { type Planned } from './plan.task.ts';

@Injectable()
export class Planner {
  constructor(
    private readonly revisionQueries: RevisionQueries,
    private readonly revisions: Revisions,
  ) {}

  /** Against the last revision. */
  async plan(asker: Asker, { from, to, protocol, port }: Ask): Promise<Planned> {
    const { revision } = await this.revisions.resolve(asker.cluster);
    const query = await this.revisionQueries.withTenants(asker, { from, to, protocol, port, revision });
    return this.revisionQueries.ask('light', planTask, asker, query);
  }

  /** Those of these asks that the last revision denies. */
  async denied<Item extends Ask>(asker: Asker, asks: readonly Item[]): Promise<Item[]> {
    if (asks.length === 0) return [];
    const denied = await this.revisionQueries.ask('light', deniedTask, asker, { asks });
    return asks.filter((_, index) => denied[index]);
  }
}
