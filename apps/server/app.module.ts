import { Module } from '@nestjs/common';
import { ChangesModule } from './features/changes/changes.module.ts';
import { ClustersModule } from './core/clusters/clusters.module.ts';
import { DemoModule } from './features/demo/demo.module.ts';
import { ExportsModule } from './features/exports/exports.module.ts';
import { GuaranteesModule } from './features/guarantees/guarantees.module.ts';
import { HistoryModule } from './features/history/history.module.ts';
import { HttpModule } from './platform/http/http.module.ts';
import { IdentityModule } from './core/identity/identity.module.ts';
import { ObservationsModule } from './features/observations/observations.module.ts';
import { OperationsModule } from './features/operations/operations.module.ts';
import { RequestsModule } from './features/requests/requests.module.ts';
import { TenantsModule } from './core/tenants/tenants.module.ts';
import { WebhooksModule } from './features/webhooks/webhooks.module.ts';

/** The features. Each finds what it needs of the runtime by injection. */
@Module({
  imports: [
    HttpModule,
    IdentityModule,
    TenantsModule,
    ClustersModule,
    ChangesModule,
    RequestsModule,
    GuaranteesModule,
    HistoryModule,
    ExportsModule,
    ObservationsModule,
    DemoModule,
    OperationsModule,
    WebhooksModule,
  ],
})
export class AppModule {}
