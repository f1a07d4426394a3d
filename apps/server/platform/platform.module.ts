import { type DynamicModule, Module, type Type } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { CqrsModule } from '@nestjs/cqrs';
import { Blobs, Database, EventStore, Storage, type Upcasters } from '#event-store';
import { Config } from './config.ts';
import { Jobs } from './jobs/jobs.ts';
import { Queues } from './jobs/queues.ts';
import { Roster } from './jobs/roster.ts';
import { Lifecycle } from './lifecycle.ts';
import { Log } from './log.ts';
import { Metrics } from './metrics.ts';
import { Probes } from './probes.ts';
import { Projector } from './projector.ts';
import { Readiness } from './readiness.ts';
import { RequestLog } from './request-log.ts';

/** What exists before the application does, and outlives it. */
export interface Foundation {
  readonly config: Config;
  readonly log: Log;
  readonly storage: Storage;
}

@Module({
  imports: [DiscoveryModule, CqrsModule.forRoot()],
  providers: [Metrics, Projector, Queues, Roster, Jobs, Readiness, Probes, RequestLog, Lifecycle],
  exports: [Metrics, Projector, Lifecycle],
})
export class PlatformModule {
  static around(features: Type, { config, log, storage }: Foundation, upcasters: Upcasters): DynamicModule {
    const shared = [
      { provide: Config, useValue: config },
      { provide: Log, useValue: log },
      { provide: Storage, useFactory: () => storage },
      { provide: Database, useFactory: () => storage.db },
      { provide: EventStore, useValue: new EventStore(storage.db, upcasters) },
      { provide: Blobs, useValue: new Blobs(storage.db) },
    ];
    const exports = shared.map(({ provide }) => provide);
    return { module: PlatformModule, global: true, imports: [features], providers: shared, exports };
  }
}
