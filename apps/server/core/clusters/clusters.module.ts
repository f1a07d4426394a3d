import { Module } from '@nestjs/common';
import { AnalysisModule } from '../analysis/analysis.module.ts';
import { ClustersController } from './clusters.controller.ts';
import { ClustersProjection } from './clusters.projection.ts';
import { CreateClusterHandler } from './commands/create-cluster.ts';
import { ImportInventoryHandler } from './commands/import-inventory.ts';
import { SetGuaranteeHandler } from './commands/set-guarantee.ts';
import { UpdateSettingsHandler } from './commands/settings.ts';
import { AssessRevisions } from './jobs/assess.ts';
import { OwnershipModule } from './ownership/ownership.module.ts';
import { GetClusterHandler, ListClustersHandler } from './queries/clusters.ts';
import { ListLapsedGuaranteesHandler } from './queries/lapsed-guarantees.ts';
import { ListPoliciesHandler, ListPolicyVersionsHandler } from './queries/policies.ts';
import { ListRevisionsHandler, GetRevisionHandler } from './queries/revisions.ts';
import { RevisionsController } from './revisions.controller.ts';

@Module({
  imports: [AnalysisModule, OwnershipModule],
  controllers: [ClustersController, RevisionsController],
  providers: [
    ClustersProjection,
    CreateClusterHandler,
    ImportInventoryHandler,
    SetGuaranteeHandler,
    UpdateSettingsHandler,
    AssessRevisions,
    GetClusterHandler,
    ListClustersHandler,
    ListLapsedGuaranteesHandler,
    ListPoliciesHandler,
    ListPolicyVersionsHandler,
    ListRevisionsHandler,
    GetRevisionHandler,
  ],
})
export class ClustersModule {}
