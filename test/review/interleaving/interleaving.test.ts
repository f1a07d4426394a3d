import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { startServer } from '../../support/index.ts';
import { judgeMerges } from './judge.ts';
import { STEP, Story } from './story.ts';

// The seed fixes the steps. How they interleave with the server's jobs differs from run to run.
const SEED = Number(process.env.STORY_SEED ?? 1);
const STORIES = Number(process.env.STORIES ?? 3);
const STEPS = 20;

it(
  'nothing merges that a dry run would block, or that its approvers were not shown',
  { timeout: STORIES * 100_000 },
  async () => {
    const server = await startServer();
    onTestFinished(() => server.stop());
    const act = fc.noBias(fc.array(STEP, { minLength: STEPS, maxLength: STEPS }));
    const scripts = fc.sample(fc.tuple(act, act), { seed: SEED, numRuns: STORIES });
    const stories = await Promise.all(scripts.map(() => Story.begin(server)));

    await Promise.all(stories.map((story, i) => story.play(scripts[i][0])));
    // In the middle of whatever the last steps set off.
    await server.kill();
    await server.start();
    await Promise.all(stories.map((story, i) => story.play([...scripts[i][1], { type: 'settle' }])));

    const merges = (await Promise.all(stories.map(judgeMerges))).flat();
    expect(merges.flat()).toEqual([]);
    // Stories in which nothing merges or lapses would pass on any server.
    const { items: dismissals } = await server.admin.get('/audit?type=ApprovalsDismissed&limit=1000');
    expect(merges.length).toBeGreaterThanOrEqual(STORIES * 2);
    expect(dismissals).not.toEqual([]);
  },
);
