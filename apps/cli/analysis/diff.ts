import {
  changedConnection,
  compare,
  listsAny,
  replicasOf,
  summarize,
  type Half,
  type Impact,
  type ImpactListing,
  type ImpactSummary,
} from '#engine';
import { impactMarkdown } from '#wording';
import { CommandError, EXIT_NEGATIVE } from '../failure.ts';
import { readFiles } from '../input/files.ts';
import type { SourceOptions } from '../input/options.ts';
import { analysable, readInput } from '../input/state.ts';
import { impactLines } from '../render/impact.ts';
import { print, streamLines, warn } from '../terminal/output.ts';
import { MOST_LISTED, Remote, revisionOf } from './remote.ts';

export interface DiffOptions extends SourceOptions {
  readonly before?: readonly string[];
  readonly after?: readonly string[];
  readonly limit?: number;
  readonly output: string;
}

const READABLE_LIMIT = 200;

export async function runDiff(options: DiffOptions): Promise<void> {
  const { output } = options;
  const limit = options.limit ?? (output === 'json' ? undefined : READABLE_LIMIT);
  const remote = await Remote.of(options);
  if (remote) return show(output, await betweenRevisions(remote, options, Math.min(limit ?? MOST_LISTED, MOST_LISTED)));

  const impact = await betweenFiles(options);
  warnOfFailedUpdates(impact);
  if (limit !== undefined) return show(output, summarize(impact, limit));
  const replicas = replicasOf(impact);
  await streamLines(wholeJson(impact, replicas));
  if (!impact.isEmpty || listsAny(replicas)) process.exitCode = EXIT_NEGATIVE;
}

function show(output: string, summary: ImpactSummary): void {
  print(output, summary, output === 'markdown' ? impactMarkdown : impactLines);
  if (listsAny(summary)) process.exitCode = EXIT_NEGATIVE;
}

async function betweenRevisions(remote: Remote, options: DiffOptions, limit: number): Promise<ImpactSummary> {
  if (options.after && options.revision !== undefined) throw new CommandError('Give --after or --revision, not both.');
  const after = revisionOf('--after', options.after) ?? remote.revision;
  const before = revisionOf('--before', options.before) ?? Math.max(1, after - 1);
  const { opened, closed, replicas, total, truncated } = await remote.get('/impact', {
    before,
    after,
    limit,
  });
  return { opened, closed, replicas, total, truncated };
}

async function betweenFiles(options: DiffOptions): Promise<Impact> {
  if (!options.after || (!options.before && options.context === undefined))
    throw new CommandError('A diff needs --before and --after, or else --cluster.');
  // Read once, since it may be a pipe.
  const shared = await readFiles(options.file ?? []);
  const old = await readInput(options.before, options, undefined, shared);
  const before = analysable(old);
  const after = analysable(await readInput(options.after, options, old, shared));
  // Left to their defaults the sides could get two profiles, and differ for that reason alone.
  const profile = before.profile === 'openshift' ? before.profile : after.profile;
  return compare({ ...before, profile }, { ...after, profile });
}

/** The manifests alone say that such a policy has no rules, while a cluster that had it keeps the old ones. */
function warnOfFailedUpdates({ before, after }: Impact): void {
  for (const { id, notInstalled } of after.policies) {
    const old = before.policy(id);
    if (!notInstalled || !old || old.notInstalled) continue;
    warn(`The update of ${id} will fail, and leave its old rules in force. The diff counts them as gone.`);
  }
}

function* wholeJson(impact: Impact, replicas: ImpactListing): Generator<string> {
  const total: Record<Half, number> = { opened: 0, closed: 0 };
  yield '{';
  for (const half of ['opened', 'closed'] as const) {
    yield `  "${half}": [`;
    let held: string | undefined;
    for (const link of impact[half]) {
      if (held) yield `${held},`;
      held = `    ${JSON.stringify(changedConnection(impact, link))}`;
      total[half]++;
    }
    if (held) yield held;
    yield '  ],';
  }
  yield `  "replicas": ${JSON.stringify(replicas)},`;
  yield `  "total": ${JSON.stringify(total)},\n  "truncated": false\n}`;
}
