import { Module } from '@nestjs/common';
import { AnalysisModule } from './core/analysis/analysis.module.ts';
import { ClustersModule } from './core/clusters/clusters.module.ts';
import { GateModule } from './core/gate/gate.module.ts';
import { IdentityModule } from './core/identity/identity.module.ts';
import { TenantsModule } from './core/tenants/tenants.module.ts';
import { ApprovalRulesController } from './features/approval-rules/approval-rules.controller.ts';
import { CatalogueController } from './features/catalogue/catalogue.controller.ts';
import { ChangesModule } from './features/changes/changes.module.ts';
import { ConfigurationModule } from './features/configuration/configuration.module.ts';
import { ConnectionsModule } from './features/connections/connections.module.ts';
import { DeletionModule } from './features/deletion/deletion.module.ts';
import { DemoModule } from './features/demo/demo.module.ts';
import { ExportsModule } from './features/exports/exports.module.ts';
import { GrantsModule } from './features/grants/grants.module.ts';
import { GuaranteesController } from './features/guarantees/guarantees.controller.ts';
import { HistoryModule } from './features/history/history.module.ts';
import { IsolationModule } from './features/isolation/isolation.module.ts';
import { ObservationsModule } from './features/observations/observations.module.ts';
import { OperationsModule } from './features/operations/operations.module.ts';
import { OverviewController } from './features/overview/overview.controller.ts';
import { PrioritiesController } from './features/priorities/priorities.controller.ts';
import { PromotionsModule } from './features/promotions/promotions.module.ts';
import { RenamingModule } from './features/renaming/renaming.module.ts';
import { RequestsModule } from './features/requests/requests.module.ts';
import { TrafficModule } from './features/traffic/traffic.module.ts';
import { UpdatesController } from './features/updates/updates.controller.ts';
import { WebhooksModule } from './features/webhooks/webhooks.module.ts';

/** The features. Each finds what it needs of the platform by injection. */
@Module({
  imports: [
    GateModule,
    AnalysisModule,
    IdentityModule,
    TenantsModule,
    ClustersModule,
    ChangesModule,
    ConnectionsModule,
    RequestsModule,
    GrantsModule,
    PromotionsModule,
    DeletionModule,
    RenamingModule,
    ConfigurationModule,
    HistoryModule,
    ExportsModule,
    ObservationsModule,
    TrafficModule,
    IsolationModule,
    DemoModule,
    OperationsModule,
    WebhooksModule,
  ],
  // These features have no providers of their own.
  controllers: [
    ApprovalRulesController,
    CatalogueController,
    PrioritiesController,
    OverviewController,
    GuaranteesController,
    UpdatesController,
  ],
})
export class AppModule {}
