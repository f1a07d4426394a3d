import { expect, it } from 'vitest';
import { OverBudget } from '../../../core/analysis/task.ts';
import { FollowPods } from './follow-pods.ts';

it('puts moves on record where it cannot tell who reads them, and asks again only about other policies', async () => {
  const watch = { revision: 4, position: 9, policiesAt: 2 };
  const seen = { analyses: 0, recorded: 0 };
  const job = new FollowPods(
    { watch: { findUnique: async () => watch } } as any,
    { facts: async () => ({ shapedAt: 3 }) } as any,
    {
      async run() {
        seen.analyses++;
        throw new OverBudget('time', 300);
      },
    } as any,
    { record: async () => seen.recorded++ } as any,
    { error() {} } as any,
  );

  await job.run({ cluster: 'prod' });
  watch.revision++;
  await job.run({ cluster: 'prod' });
  expect(seen).toEqual({ analyses: 1, recorded: 2 });

  watch.position++;
  await job.run({ cluster: 'prod' });
  expect(seen).toEqual({ analyses: 2, recorded: 3 });
});
