import { Module } from '@nestjs/common';
import { AnalysisModule } from '../../core/analysis/analysis.module.ts';
import { GrantsInForceModule } from '../../core/grants/grants.ts';
import { ChangesModule } from '../changes/changes.module.ts';
import { ActOnGrantHandler } from './commands/act-on-grant.ts';
import { Endings } from './endings.ts';
import { Exceptions } from './exceptions.ts';
import { ExtensionRules } from './extension-rules.ts';
import { GrantsController } from './grants.controller.ts';
import { GrantsProjection } from './grants.projection.ts';
import { EndGrants } from './jobs/end.ts';
import { RecordEarlierGrants } from './jobs/record-earlier.ts';
import { RemindHolders } from './jobs/remind.ts';
import { GetGrantHandler, ListGrantsHandler } from './queries/grants.ts';
import { GrantViews } from './queries/views.ts';

@Module({
  imports: [AnalysisModule, ChangesModule, GrantsInForceModule],
  controllers: [GrantsController],
  providers: [
    GrantsProjection,
    Endings,
    Exceptions,
    ExtensionRules,
    GrantViews,
    ActOnGrantHandler,
    GetGrantHandler,
    ListGrantsHandler,
    EndGrants,
    RemindHolders,
    RecordEarlierGrants,
  ],
  exports: [Exceptions, GrantViews],
})
export class GrantsModule {}
