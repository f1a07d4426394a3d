import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Fastify from 'fastify';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { serveDashboard } from './dashboard.ts';

const fastify = Fastify();
let folder: string;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'tierline-test-'));
  await mkdir(join(folder, 'web/assets'), { recursive: true });
  await writeFile(join(folder, 'web/index.html'), '<meta nonce="__CSP_NONCE__">');
  await writeFile(join(folder, 'web/assets/main-1a2b.js'), 'start()');
  await writeFile(join(folder, 'private.txt'), 'private');
  await serveDashboard(fastify, join(folder, 'web'));
});
afterAll(() => rm(folder, { recursive: true }));

it.each(['/', '/changes/7', '/policies/allow.dns'])('answers %s with the page, under a strict policy', async (path) => {
  const { body, headers } = await fastify.inject(path);
  const [, nonce] = /nonce="(.{24})"/.exec(body)!;
  expect(headers['content-security-policy']).toContain(`script-src 'self'; style-src 'self' 'nonce-${nonce}';`);
  expect((await fastify.inject(path)).body).not.toContain(nonce);
});

it('lets an asset be cached for good', async () => {
  const { body, headers } = await fastify.inject('/assets/main-1a2b.js');
  expect(body).toBe('start()');
  expect(headers['cache-control']).toContain('immutable');
});

it.each(['/assets/gone.js', '/api/v1/nothing', '/assets/..%2f..%2fprivate.txt', '/assets/a%00b'])(
  'has nothing at %s',
  async (path) => {
    expect((await fastify.inject(path)).statusCode).toBe(404);
  },
);
