import { Module } from '@nestjs/common';
import { type Aggregate, Database, EventStore, type Recorded, Storage, type Transaction } from '#event-store';
import type { TestStorage } from '../../../../libs/event-store/testing/storage.ts';
import { createApplication } from '../../application.ts';
import { Config, Job, Lifecycle, Log, Metrics, Projector, Projects, SYSTEM } from '../index.ts';

// The smallest feature that uses all of the runtime: an order is placed, and a job fills it.

type OrderEvent = { type: 'Placed' | 'Filled' | 'Poisoned'; id: string };

const orders: Aggregate<boolean, OrderEvent> = {
  name: 'order',
  initial: false,
  evolve: (_open, { type }) => type === 'Placed',
};

interface Behaviour {
  beforeFilling?: (id: string) => unknown;
  /** The projection can apply a `Poisoned` event. */
  immune?: boolean;
}

class OrdersProjection {
  readonly name = 'orders';
  readonly version = 1;

  constructor(private readonly behaviour: Behaviour) {}

  async reset(tx: Transaction) {
    await tx.$executeRaw`CREATE TABLE IF NOT EXISTS open_orders (id text PRIMARY KEY, position int)`;
    await tx.$executeRaw`DELETE FROM open_orders`;
  }

  async apply(tx: Transaction, { event: { type, id }, position }: Recorded<OrderEvent>) {
    if (type === 'Placed') await tx.$executeRaw`INSERT INTO open_orders VALUES (${id}, ${position})`;
    if (type === 'Filled') await tx.$executeRaw`DELETE FROM open_orders WHERE id = ${id}`;
    if (type === 'Poisoned' && !this.behaviour.immune) throw new Error('poison');
  }
}
Projects()(OrdersProjection);

class FillOrder {
  readonly name = 'fill';
  readonly wakeOn = ['Placed'];

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly behaviour: Behaviour,
  ) {}

  async owed() {
    return (await openOrders(this.db)).map((id) => ({ id, data: id, fairness: id.split(':')[0] }));
  }

  async run(id: string) {
    await this.behaviour.beforeFilling?.(id);
    await this.store.execute(SYSTEM, (work) =>
      work.decide(orders, id, (open) => (open ? [{ type: 'Filled', id }] : [])),
    );
  }
}
Job()(FillOrder);

async function openOrders(db: Database) {
  return (await db.$queryRaw<{ id: string }[]>`SELECT id FROM open_orders ORDER BY position`).map(({ id }) => id);
}

/** The runtime around that feature, in this process. */
export async function startOrders(place: TestStorage, { role, env }: { role?: string; env?: object } = {}) {
  const behaviour: Behaviour = {};
  class OrdersModule {}
  Module({
    providers: [
      { provide: OrdersProjection, useValue: new OrdersProjection(behaviour) },
      {
        provide: FillOrder,
        inject: [Database, EventStore],
        useFactory: (db, store) => new FillOrder(db, store, behaviour),
      },
    ],
  })(OrdersModule);

  const config = new Config({ data: place.dataDir, port: '0', role }, { ...place.env, ...env });
  const lines: Record<string, any>[] = [];
  const log = new Log(config, { write: (line) => lines.push(JSON.parse(line)) });
  const storage = await Storage.open(config);
  const app = await createApplication(OrdersModule, { config, log, storage });
  const lifecycle = app.get(Lifecycle);
  const store = app.get(EventStore);
  lifecycle.attach(app);
  const stop = async () => {
    await lifecycle.stop(app);
    await storage.close();
  };
  await lifecycle.start(app, new AbortController().signal).catch(async (error) => {
    await stop();
    throw error;
  });

  return {
    behaviour,
    lines,
    url: new URL(lifecycle.url),
    store,
    metrics: app.get(Metrics),
    projector: app.get(Projector),
    open: () => openOrders(storage.db),
    record: (type: OrderEvent['type'], ...ids: string[]) =>
      store.execute({ actor: 'admin' }, async (work) => {
        for (const id of ids) await work.decide(orders, id, () => [{ type, id }]);
      }),
    history: async (id: string) => (await store.readStream(orders, id)).map(({ event }) => event.type),
    fetch: (path: string, headers = {}) => fetch(`${lifecycle.url}${path}`, { headers }),
    stop,
  };
}

export type Orders = Awaited<ReturnType<typeof startOrders>>;
