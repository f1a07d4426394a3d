import { setTimeout as sleep } from 'node:timers/promises';
import type { Change, ChangeVersion, VersionDifference } from '#contracts';
import { type Client, connect, type Query } from '../client/index.ts';
import { changeLines, changeTable, yamlLines } from '../render/change.ts';
import { differenceLines, versionLines } from '../render/change-versions.ts';
import { sourceLines } from '../render/promotion.ts';
import { reviewLines } from '../render/review.ts';
import { EXIT_NEGATIVE } from '../terminal/failure.ts';
import { print } from '../terminal/output.ts';
import { clearProgress, showProgress } from '../terminal/progress.ts';
import { rememberShown, versionShown } from './last-shown.ts';

export interface ShowOptions {
  readonly output: string;
  readonly wait?: boolean;
  readonly yaml?: boolean;
}

interface ViewOptions extends ShowOptions {
  readonly live?: boolean;
  readonly at?: number;
  readonly since?: number;
}

export interface ListOptions extends Pick<Query<'/clusters/{cluster}/changes'>, 'status' | 'author'> {
  readonly cluster: string;
  readonly output: string;
  readonly waiting?: true;
  readonly flagged?: boolean;
}

const FIRST_POLL_MS = 50;
const LONGEST_POLL_MS = 1000;

export async function show(id: number, options: ViewOptions): Promise<void> {
  const api = await connect();
  if (options.live) {
    // This is not what an approval is bound to, so it is not remembered as shown.
    const impact = await api.get('/changes/{id}/impact', { path: { id }, query: { live: 'true' } });
    return print(options.output, impact, () => [
      `Change ${id}, on top of the live policies`,
      ...reviewLines([], impact),
    ]);
  }
  const versionOf = (version: number, since?: number): Promise<ChangeVersion> =>
    api.get('/changes/{id}/versions/{version}', { path: { id, version }, query: { since } });
  if (options.at !== undefined) return print(options.output, await versionOf(options.at, options.since), versionLines);

  const change = await settled(api, await api.get('/changes/{id}', { path: { id } }), options);
  const seen = change.view === 'affected' ? 0 : Math.max(change.lastSeen ?? 0, (await versionShown(api, id)) ?? 0);
  const since = options.since ?? (seen > 0 && seen < change.version ? seen : undefined);
  await printChange(
    api,
    change,
    options,
    since === undefined ? undefined : (await versionOf(change.version, since)).difference,
  );
  await rememberShown(api, change);
}

export async function list({ cluster, output, status, author, flagged, waiting }: ListOptions): Promise<void> {
  const api = await connect();
  const query = {
    status,
    author,
    waiting: waiting && ('me' as const),
    flagged: flagged?.toString(),
    allFindings: String(output === 'json'),
  };
  const items = await api.all('/clusters/{cluster}/changes', { path: { cluster }, query });
  print(output, { items }, () => changeTable(items));
}

/** Prints and returns a change, after waiting for it if asked to. A blocked change is a negative answer. */
export async function present(api: Client, answered: Change, options: ShowOptions): Promise<Change> {
  const change = await settled(api, answered, options);
  await printChange(api, change, options);
  return change;
}

async function printChange(
  api: Client,
  change: Change,
  { output, yaml }: ShowOptions,
  difference?: VersionDifference,
): Promise<void> {
  const { source } = change.promotedFrom ? await api.get('/changes/{id}/promotion', { path: { id: change.id } }) : {};
  print(output, { ...change, difference, source }, () => [
    ...changeLines(change, [
      ...(difference ? differenceLines(difference) : []),
      ...(source ? sourceLines(change, source) : []),
    ]),
    ...(yaml ? yamlLines(change.edits) : []),
  ]);
  if (change.status === 'blocked') process.exitCode = EXIT_NEGATIVE;
}

async function settled(api: Client, answered: Change, { wait }: ShowOptions): Promise<Change> {
  let change = answered;
  for (let pause = FIRST_POLL_MS; wait && isMoving(change); pause = Math.min(pause * 1.5, LONGEST_POLL_MS)) {
    showProgress(`${change.status === 'approved' ? 'Merging' : 'Evaluating'} change ${change.id}`);
    await sleep(pause);
    change = await api.get('/changes/{id}', { path: { id: change.id } });
  }
  clearProgress();
  return change;
}

function isMoving({ status, stale }: Change): boolean {
  return stale || status === 'evaluating' || status === 'approved';
}
