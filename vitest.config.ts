import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** The way of a change, who may do what, and the commands that need no server. */
const CORE = ['test/*.test.ts', 'test/{review,access,offline,interface}/**/*.test.ts'];
/** These drive another program: Chromium, a Kubernetes API server or Helm. */
const OUTSIDE = ['test/{browser,live,chart}/**/*.test.ts'];

const END_TO_END = { testTimeout: 180_000, hookTimeout: 180_000 };

export default defineConfig({
  ssr: { resolve: { conditions: ['@tierline/source', 'node'] } },
  test: {
    // The default leaves a core free, though a worker spends much of its time waiting for a server.
    maxWorkers: availableParallelism() + 1,
    projects: [
      { name: 'unit', include: ['{apps,libs}/**/*.test.ts'], testTimeout: 60_000, hookTimeout: 120_000 },
      { name: 'core', include: CORE, ...END_TO_END },
      { name: 'features', include: ['test/**/*.test.ts'], exclude: [...CORE, ...OUTSIDE], ...END_TO_END },
      { name: 'outside', include: OUTSIDE, ...END_TO_END },
    ].map((test) => ({ extends: true, test })),
  },
});
