import { Injectable } from '@nestjs/common';
import type { Ask } from '#contracts';
import { type Asker, Readings } from '../../core/analysis/reading/readings.ts';
import { Revisions } from '../../core/clusters/revisions.ts';
import deniedTask from './denied.task.ts';
import planTask, { type Planned } from './plan.task.ts';

@Injectable()
export class Planner {
  constructor(
    private readonly readings: Readings,
    private readonly revisions: Revisions,
  ) {}

  /** Against the last revision. */
  async plan(asker: Asker, { from, to, protocol, port }: Ask): Promise<Planned> {
    const { revision } = await this.revisions.resolve(asker.cluster);
    const query = await this.readings.withTenants(asker, { from, to, protocol, port, revision });
    return this.readings.ask('light', planTask, asker, query);
  }

  /** Those of these asks that the last revision denies. */
  async denied<Item extends Ask>(asker: Asker, asks: readonly Item[]): Promise<Item[]> {
    if (asks.length === 0) return [];
    const denied = await this.readings.ask('light', deniedTask, asker, { asks });
    return asks.filter((_, index) => denied[index]);
  }
}
