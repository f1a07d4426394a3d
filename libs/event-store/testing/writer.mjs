// Appends to the embedded database in the given folder until it is killed, and prints each acknowledged position.
import { EventStore, Storage } from '#event-store';

const store = new EventStore((await Storage.open({ dataDir: process.argv[2] })).db, {});
const tally = { name: 'tally', initial: 0, evolve: (sum) => sum + 1 };
const pair = [1, -1].map((amount) => ({ type: 'Added', amount }));

await Promise.all(
  ['a', 'b', 'c'].map(async (id) => {
    for (;;) {
      const { position } = await store.execute({ actor: 'admin' }, (work) => work.decide(tally, id, () => pair));
      console.log(position);
    }
  }),
);
