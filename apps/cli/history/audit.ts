import { once } from 'node:events';
import type { AuditEntry, Page } from '#contracts';
import { connect, type Query } from '../client/index.ts';
import { CommandError } from '../terminal/failure.ts';
import { print } from '../terminal/output.ts';
import { table, timeWords } from '../terminal/text.ts';

export interface AuditOptions extends Omit<Query<'/audit'>, 'type'> {
  readonly type?: readonly string[];
  readonly output: string;
}

const READABLE_LIMIT = 50;

export async function runAudit({ output, limit, type, ...rest }: AuditOptions): Promise<void> {
  const filter = { ...rest, type: type?.join() };
  const api = await connect();
  if (output === 'csv' || output === 'jsonl') {
    if (limit !== undefined)
      throw new CommandError('An export is whole. Narrow it with --since or --until, not --limit.');
    const path = output === 'csv' ? '/audit/csv' : '/audit/json-lines';
    // The body is read outside `download`, which would try again after a break and so print the start twice.
    const body = await api.download(path, { query: filter }, (stream) => Promise.resolve(stream));
    for await (const chunk of body ?? []) if (!process.stdout.write(chunk)) await once(process.stdout, 'drain');
    return;
  }
  const { items, nextCursor }: Page<AuditEntry> =
    output === 'json' && limit === undefined
      ? { items: await api.all('/audit', { query: { ...filter, limit: 1000 } }) }
      : await api.get('/audit', { query: { ...filter, limit: limit ?? READABLE_LIMIT } });
  const rows = items.map((it) => [timeWords(it.at), it.actor, it.cluster, it.summary]);
  print(output, { items }, () => [
    ...table(rows, ['AT (UTC)', 'BY', 'CLUSTER', 'WHAT']),
    ...(nextCursor ? ['and more; raise --limit, or export them all with -o csv'] : []),
  ]);
}
