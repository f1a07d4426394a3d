// `npm run record-stored-data` runs this. It is a Vitest file only because the helpers that it shares need one.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import Provider from 'oidc-provider';
import { expect, it, onTestFinished } from 'vitest';
import { PROGRAM_VERSION } from '#event-store';
import { Browser } from '../access/browser.ts';
import { visitProvider } from '../access/provider.ts';
import { startServer, tempDir, until } from '../support/index.ts';
import { answersOf, writeRecord } from './answers.ts';
import { tellStory } from './story.ts';

it('records what this version stores, and what it answers', { timeout: 900_000 }, async () => {
  const credentials = join(await tempDir({ credentials: '' }), 'credentials');
  const listener = createServer();
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void listener.close());
  const issuer = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const client = { client_id: 'tierline', client_secret: crypto.randomUUID() };
  const server = await startServer({
    env: {
      TIERLINE_OIDC_ISSUER: issuer,
      TIERLINE_OIDC_CLIENT_ID: client.client_id,
      TIERLINE_OIDC_CLIENT_SECRET: client.client_secret,
      TIERLINE_OIDC_GROUPS: JSON.stringify({ netops: 'viewer' }),
      TIERLINE_GIT_CREDENTIALS_FILE: credentials,
      TIERLINE_GIT_POLL_SECONDS: '1',
      TIERLINE_WEBHOOK_SECRET: `whsec_${btoa(crypto.randomUUID())}`,
    },
  });
  onTestFinished(() => server.stop());

  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [`${server.url}/api/v1/sign-in/oidc/callback`] }],
    claims: { email: ['email', 'email_verified'], profile: ['groups'] },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: `${sub}@example.com`, email_verified: true, groups: ['netops'] }),
    }),
  });
  listener.on('request', provider.callback());
  const browser = new Browser(server);
  await browser.fetch(await visitProvider(server, issuer, browser, 'netops'));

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
