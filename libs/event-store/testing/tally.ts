import { afterAll, beforeAll } from 'vitest';
import { type Aggregate, type Database, EventStore, Storage } from '../index.ts';
import { createStorage, type TestStorage } from './storage.ts';

export interface Added {
  readonly type: 'Added';
  readonly amount: number;
  readonly note?: string;
}

export const tally: Aggregate<number, Added> = {
  name: 'tally',
  initial: 0,
  evolve: (sum, event) => sum + event.amount,
};
export const added = (amount: number, note?: string): Added => ({ type: 'Added', amount, note });
export const ADMIN = { actor: 'admin' };

export function add(store: EventStore, id: string, ...amounts: number[]) {
  return store.execute(ADMIN, (work) => work.decide(tally, id, () => amounts.map((amount) => added(amount))));
}

/** One open store for the tests of a file. */
export function useStore(options?: { embedded: boolean }) {
  const opened = {} as { place: TestStorage; storage: Storage; db: Database; store: EventStore };
  beforeAll(async () => {
    opened.place = await createStorage(options);
    opened.storage = await Storage.open(opened.place);
    opened.db = opened.storage.db;
    opened.store = new EventStore(opened.db, {});
  });
  afterAll(async () => {
    await opened.storage.close();
    await opened.place.remove();
  });
  return opened;
}
