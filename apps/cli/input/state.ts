import {
  absentAmong,
  emptyAmong,
  caveatsOf,
  readFiles,
  requireMeaning,
  stateOfManifests,
  type Caveat,
  type State,
} from '#analysis';
import { formatDiagnostic, groupRepeats, parseCidr, policyId, readManifests } from '#manifests';
import type { Diagnostic, SourceFile } from '#manifests';
import { CommandError } from '../terminal/failure.ts';
import { warn } from '../terminal/output.ts';
import { showProgress } from '../terminal/progress.ts';
import type { InputOptions, ReadingOptions } from './options.ts';

const WARNINGS_SHOWN = 10;

export interface Input extends State {
  /** The policies that came from files. */
  readonly written: readonly string[];
}

/** How one side of `lint` or `diff` is read. Both keep duplicate names, for the analysis to judge. */
export interface Side {
  /** Nobody can mend the side before any more, so it is read without whatever is missing or unreadable. */
  readonly side: 'before' | 'after';
  /** For the side after, the side before. */
  readonly old?: Input;
  /** Files that belong to both. */
  readonly shared?: readonly SourceFile[];
}

const TOLERATED = { before: 'anything', after: 'duplicates' } as const;

/**
 * Reads files as they are: invalid policies are left to the caller, in `faults`. With a context they are applied to
 * its cluster, and a policy that the files of `old` had and these lack is deleted from it.
 */
export async function readInput(
  paths: readonly string[] | undefined,
  options: ReadingOptions,
  { side, old, shared = [] }: Partial<Side> = {},
): Promise<Input> {
  const { context, profile } = options;
  if (!paths?.length && context === undefined) {
    throw new CommandError('There is no input. Give -f with a file, a folder or -.');
  }
  const podCidrs = options.podCidr?.flatMap((list) => list.split(','));
  const bad = podCidrs?.find((cidr) => !parseCidr(cidr));
  if (bad !== undefined) throw new CommandError(`--pod-cidr: "${bad}" is not a CIDR. Write one such as 10.128.0.0/14.`);

  const absent = side === 'before' ? await absentAmong(paths ?? []) : [];
  // A path that does not exist is more likely mistyped, which must not make a gate pass.
  const emptied = old ? await emptyAmong(paths ?? []) : [];
  for (const path of emptied) warn(`${path} holds no manifest, so all that it held counts as deleted.`);
  const present = paths?.filter((path) => !absent.includes(path) && !emptied.includes(path));
  const files = [...shared, ...(await readFiles(present ?? []))];
  const megabytes = files.reduce((sum, { content }) => sum + content.length, 0) / 1e6;
  if (megabytes > 2) showProgress(`Reading ${Math.round(megabytes)} MB of manifests`);
  let manifests = readManifests(files, { namespace: options.defaultNamespace, tolerate: side && TOLERATED[side] });
  const written = [...manifests.policies.map(policyId), ...manifests.faults.map(({ policy }) => policy)];
  if (context !== undefined) {
    const { applied, readContext } = await import('../kubernetes/context.ts');
    manifests = applied(await readContext(context), manifests, old?.written ?? []);
  }
  warnOfDiagnostics(manifests.warnings);
  warnOfDiagnostics(manifests.skipped?.map((it) => ({ ...it, remedy: 'It was skipped.' })) ?? []);
  return { ...stateOfManifests(manifests, { profile, podCidrs }), absent, written };
}

/** Its caveats are printed at once, since they may also explain a refusal, such as that of an unknown name. */
export async function readState(options: InputOptions): Promise<State> {
  const state = analysable(await readInput(options.file, options));
  warnOfCaveats(caveatsOf(state));
  return state;
}

/** For a command that proves its result for any pod, and so does not miss workloads. */
export async function readStateForAnyPod(options: InputOptions): Promise<State> {
  const state = analysable(await readInput(options.file, options));
  warnOfCaveats(caveatsOf(state).filter(({ code }) => code !== 'no-workloads'));
  return state;
}

function analysable(input: Input): Input {
  warnOfDiagnostics(requireMeaning(input).faults);
  return input;
}

export function warnOfCaveats(caveats: readonly Caveat[] = []): void {
  for (const { message } of caveats) warnOnce(message);
}

export function warnOfDiagnostics(diagnostics: readonly Diagnostic[]): void {
  const grouped = groupRepeats(diagnostics);
  for (const diagnostic of grouped.slice(0, WARNINGS_SHOWN)) warnOnce(formatDiagnostic(diagnostic));
  if (grouped.length > WARNINGS_SHOWN) warnOnce(`There are ${grouped.length - WARNINGS_SHOWN} more warnings.`);
}

const warned = new Set<string>();

/** The two sides of a comparison mostly have the same faults, and every probe has the same caveats. */
function warnOnce(message: string): void {
  if (!warned.has(message)) warn(message);
  warned.add(message);
}
