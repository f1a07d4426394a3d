import { Controller, Query } from '@nestjs/common';
import { GuaranteePage, GuaranteeQuery, type GuaranteeStatus, type Page } from '#contracts';
import { AskedBy, type Asker, RevisionQueries } from '../../core/analysis/revision-queries.ts';
import { Route } from '../../core/api/index.ts';
import statusTask from './status.task.ts';

@Controller()
export class GuaranteesController {
  constructor(private readonly revisionQueries: RevisionQueries) {}

  @Route('GET /clusters/:cluster/guarantees', {
    summary: 'Prove or refute the guarantees',
    allow: 'read',
    query: GuaranteeQuery,
    returns: GuaranteePage,
  })
  async listGuarantees(@AskedBy() asker: Asker, @Query() query: GuaranteeQuery): Promise<Page<GuaranteeStatus>> {
    return this.revisionQueries.list('heavy', statusTask, asker, await this.revisionQueries.withTenants(asker, query));
  }
}
