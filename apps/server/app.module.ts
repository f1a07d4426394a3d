import { Module } from '@nestjs/common';
import { ClustersModule } from './core/clusters/clusters.module.ts';
import { GateModule } from './core/gate/gate.module.ts';
import { IdentityModule } from './core/identity/identity.module.ts';
import { TenantsModule } from './core/tenants/tenants.module.ts';
import { CatalogueModule } from './features/catalogue/catalogue.module.ts';
import { ChangesModule } from './features/changes/changes.module.ts';
import { ConnectionsModule } from './features/connections/connections.module.ts';
import { DemoModule } from './features/demo/demo.module.ts';
import { ExportsModule } from './features/exports/exports.module.ts';
import { GuaranteesModule } from './features/guarantees/guarantees.module.ts';
import { HistoryModule } from './features/history/history.module.ts';
import { ObservationsModule } from './features/observations/observations.module.ts';
import { OperationsModule } from './features/operations/operations.module.ts';
import { OverviewModule } from './features/overview/overview.module.ts';
import { PrioritiesModule } from './features/priorities/priorities.module.ts';
import { RequestsModule } from './features/requests/requests.module.ts';
import { UpdatesModule } from './features/updates/updates.module.ts';
import { WebhooksModule } from './features/webhooks/webhooks.module.ts';

/** The features. Each finds what it needs of the platform by injection. */
@Module({
  imports: [
    GateModule,
    IdentityModule,
    TenantsModule,
    ClustersModule,
    ChangesModule,
    ConnectionsModule,
    CatalogueModule,
    PrioritiesModule,
    OverviewModule,
    RequestsModule,
    GuaranteesModule,
    HistoryModule,
    ExportsModule,
    ObservationsModule,
    DemoModule,
    OperationsModule,
    WebhooksModule,
    UpdatesModule,
  ],
})
export class AppModule {}
