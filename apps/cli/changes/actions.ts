import type { ChangeAction } from '#contracts';
import { type Client, connect } from '../client/index.ts';
import { actedOnWords } from '../render/change.ts';
import { CommandError } from '../terminal/failure.ts';
import { digestShown } from './last-shown.ts';
import { present, type ShowOptions } from './show.ts';

export interface ActionOptions extends ShowOptions {
  readonly comment?: string;
  readonly reason?: string;
  readonly digest?: string;
  readonly finding?: string;
}

const VOUCHING: ReadonlySet<ChangeAction> = new Set(['approve', 'waive', 'emergency-merge']);

export async function act(action: ChangeAction, id: number, options: ActionOptions): Promise<void> {
  const api = await connect();
  const { comment, reason, finding } = options;
  const digest = options.digest ?? (VOUCHING.has(action) ? await digestShown(api, id) : undefined);
  const fingerprint = finding === undefined ? undefined : await fingerprintOf(api, id, finding);
  const change = await api.post(`/changes/{id}/${action}`, {
    path: { id },
    body: { comment, reason, digest, fingerprint },
  });
  // Before any wait, after which the change may have been evaluated again.
  if (VOUCHING.has(action) && digest === undefined) process.stderr.write(`${actedOnWords(change)}\n`);
  await present(api, change, options);
}

async function fingerprintOf(api: Client, id: number, start: string): Promise<string> {
  const { findings } = await api.get('/changes/{id}', { path: { id } });
  const [match, ...others] = new Set(
    findings.map(({ fingerprint }) => fingerprint).filter((it) => it.startsWith(start)),
  );
  if (start !== '' && match !== undefined && others.length === 0) return match;
  throw new CommandError(
    `"${start}" does not pick out one finding of change ${id}. \`tierline change show ${id}\` gives each error's fingerprint.`,
  );
}
