import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { EVENT_TYPES } from '../../apps/server/features/history/summaries.ts';
import { createStorage } from '../../libs/event-store/testing/storage.ts';
import { runCli, TestServer, until } from '../support/index.ts';
import { answersOf } from './answers.ts';

// A released version's folder is never recorded again: if this fails, the program needs an upcaster or a migration.
const versions = readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name));

/** A restored server says nothing of the live cluster until its agent has reported again. */
function withoutLive(key, value) {
  if (key === 'live') return undefined;
  if (key !== 'caveats') return value;
  const lasting = value.filter(({ code }) => !['live-differs', 'setup-failed'].includes(code));
  return lasting.length > 0 ? lasting : undefined;
}

it('has stored data to read', () => expect(versions).not.toEqual([]));

it('has every type of event in the newest record', () => {
  const newest = versions.toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1)!;
  const backup = gunzipSync(readFileSync(join(import.meta.dirname, newest, 'backup.jsonl.gz'))).toString();
  const lines = backup.trimEnd().split('\n');
  const recorded = new Set(lines.map((line) => JSON.parse(line).row?.type));
  // Only version 0.1.0 wrote these.
  expect(EVENT_TYPES.filter((type) => !recorded.has(type))).toEqual(['EvaluationConfirmed', 'NeedsChanged']);
});

it.each(versions)(
  'restores, verifies and rebuilds what %s stored, and answers as it did',
  { timeout: 400_000 },
  async (version) => {
    const folder = join(import.meta.dirname, version);
    const server = new TestServer(await createStorage(), {});
    onTestFinished(() => server.stop());
    const { dataDir, databaseUrl, env } = server.storage;
    for (const command of [['restore', join(folder, 'backup.jsonl.gz')], ['verify'], ['rebuild']]) {
      expect(await runCli(databaseUrl ? command : [...command, '--data', dataDir], { env })).toMatchObject({ code: 0 });
    }

    // Nobody has the tokens that it knows. TIERLINE_ADMIN_TOKEN replaces the admin's.
    await server.start();
    const answers = JSON.parse(readFileSync(join(folder, 'answers.json'), 'utf8'), withoutLive);
    const audit = Object.keys(answers).find((path) => path.startsWith('/audit'))!;
    const [{ cluster, position: last }] = answers[audit].items;
    await until(async () => (await server.admin.get(`/clusters/${cluster}/changes`)).items.every((it) => !it.stale));
    const now = await answersOf(server.admin, Object.keys(answers));

    // A later engine evaluates the open changes again, and nothing else happens to them.
    const added = now[audit].items.filter(({ position }) => position > last);
    expect(added.filter(({ type }) => type !== 'ChangeEvaluated')).toEqual([]);
    now[audit].items.splice(0, added.length);
    // A later version may add fields.
    expect(now).toMatchObject(answers);

    // Its changes have versions too, each with a potential, which 0.1.0 did not record.
    const { id } = Object.values<any>(answers).find(({ title }) => title === 'Let monitoring in ✓');
    const { difference } = await server.admin.get(`/changes/${id}/versions/2`);
    expect(difference.edits).toMatchObject([
      { before: expect.stringContaining('9100'), after: expect.stringContaining('9090') },
    ]);
    expect(JSON.stringify(difference.potential.added)).toContain('9090');
  },
);
