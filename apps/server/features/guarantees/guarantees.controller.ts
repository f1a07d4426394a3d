import { Controller, Query } from '@nestjs/common';
import { GuaranteePage, GuaranteeQuery, type GuaranteeStatus, type Page } from '#contracts';
import { Asking } from '../../core/analysis/reading/asking.ts';
import { type Asker, Readings } from '../../core/analysis/reading/readings.ts';
import { Route } from '../../platform/http/index.ts';
import statusTask from './status.task.ts';

@Controller()
export class GuaranteesController {
  constructor(private readonly readings: Readings) {}

  @Route('GET /clusters/:cluster/guarantees', {
    summary: 'Prove or refute the guarantees',
    allow: 'read',
    query: GuaranteeQuery,
    returns: GuaranteePage,
  })
  async listGuarantees(@Asking() asker: Asker, @Query() query: GuaranteeQuery): Promise<Page<GuaranteeStatus>> {
    return this.readings.list('heavy', statusTask, asker, await this.readings.withTenants(asker, query));
  }
}
