// `npm run record-stored-data` runs this. It is a Vitest file only because the helpers that it shares need one.
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { PROGRAM_VERSION } from '#event-store';
import { startServer, tempDir, until } from '../support/index.ts';
import { answersOf, writeRecord } from './answers.ts';
import { tellStory } from './story.ts';

it('records what this version stores, and what it answers', { timeout: 900_000 }, async () => {
  const credentials = join(await tempDir({ credentials: '' }), 'credentials');
  const server = await startServer({
    env: {
      TIERLINE_GIT_CREDENTIALS_FILE: credentials,
      TIERLINE_GIT_POLL_SECONDS: '1',
      TIERLINE_WEBHOOK_SECRET: `whsec_${btoa(crypto.randomUUID())}`,
    },
  });
  onTestFinished(() => server.stop());
  const { path, name, admin, rest } = await tellStory(server, credentials);

  const changes = (await admin.get(`${path}/changes`)).items.map(({ id }) => id);
  for (const id of changes) await rest(id);
  await until(async () => (await admin.get(`${path}/revisions`)).items.every(({ assessing }) => !assessing));
  const flow = 'from=monitoring/prometheus&to=shop/web&port=9090';
  const views = ['revisions', 'bundle', 'bundle?revision=2', 'tenants', 'guarantees', 'access-requests', 'matrix'];
  const answers = await answersOf(admin, [
    path,
    ...[...views, `trace?${flow}`, `trace?${flow}&revision=2`, `blame?${flow}`].map((view) => `${path}/${view}`),
    ...changes.map((id) => `/changes/${id}`),
    `/audit?cluster=${name}&limit=1000`,
    '/users',
  ]);

  const folder = join(import.meta.dirname, PROGRAM_VERSION);
  await writeRecord(join(folder, 'answers.json'), answers);
  expect((await admin.cli('backup', join(folder, 'backup.jsonl.gz'), '--online')).code).toBe(0);
});
