import { compile, defaultProfile, type Model, type State } from '#engine';
import {
  formatDiagnostic,
  InputError,
  parseCidr,
  policyId,
  readManifests,
  type Manifests,
  type Diagnostic,
  type SourceFile,
} from '#manifests';
import { CommandError } from '../failure.ts';
import { warn } from '../terminal/output.ts';
import { showProgress } from '../terminal/progress.ts';
import { blindSpotsOf } from './blind-spots.ts';
import { readFiles } from './files.ts';
import type { InputOptions, ReadingOptions } from './options.ts';

const WARNINGS_SHOWN = 10;

export interface Input {
  readonly manifests: Manifests;
  readonly state: State;
  /** The policies that came from files. */
  readonly written: readonly string[];
}

/**
 * Reads files as they are: invalid policies are left to the caller, in `manifests.faults`. With a context they are
 * applied to its cluster, and a policy that the files of `old` had and these lack is deleted from it.
 */
export async function readInput(
  paths: readonly string[] | undefined,
  options: ReadingOptions,
  old?: Input,
  shared: readonly SourceFile[] = [],
): Promise<Input> {
  const { context } = options;
  if (!paths?.length && context === undefined) {
    throw new CommandError('There is no input. Give -f with a file, a folder or -.');
  }
  const podCidrs = options.podCidr?.flatMap((list) => list.split(','));
  const bad = podCidrs?.find((cidr) => !parseCidr(cidr));
  if (bad !== undefined) throw new CommandError(`--pod-cidr: "${bad}" is not a CIDR. Write one such as 10.128.0.0/14.`);

  const files = [...shared, ...(await readFiles(paths ?? []))];
  const megabytes = files.reduce((sum, { content }) => sum + content.length, 0) / 1e6;
  if (megabytes > 2) showProgress(`Reading ${Math.round(megabytes)} MB of manifests`);
  let manifests = readManifests(files, { namespace: options.defaultNamespace });
  const written = [...manifests.policies.map(policyId), ...manifests.faults.map(({ policy }) => policy)];
  if (context !== undefined) {
    const { applied, readContext } = await import('../kubernetes/context.ts');
    manifests = applied(await readContext(context), manifests, old?.written ?? []);
  }
  warnOfDiagnostics(manifests.warnings);

  const { inventory, policies } = manifests;
  return {
    manifests,
    written,
    state: { inventory, policies, podCidrs, profile: options.profile ?? defaultProfile(inventory) },
  };
}

export async function readState(paths: readonly string[] | undefined, options: ReadingOptions): Promise<State> {
  return analysable(await readInput(paths, options));
}

/** An analysis would be a guess if a policy had no one meaning. */
export function analysable({ manifests, state }: Input): State {
  const fatal = manifests.faults.filter(({ tolerated }) => !tolerated);
  if (fatal.length > 0) throw new InputError(fatal);
  warnOfDiagnostics(manifests.faults);
  for (const blindSpot of blindSpotsOf(state)) warnOnce(blindSpot);
  return state;
}

export async function readModel(options: InputOptions): Promise<Model> {
  return compile(await readState(options.file, options));
}

function warnOfDiagnostics(problems: readonly Diagnostic[]): void {
  for (const diagnostic of problems.slice(0, WARNINGS_SHOWN)) warnOnce(formatDiagnostic(diagnostic));
  if (problems.length > WARNINGS_SHOWN) warnOnce(`There are ${problems.length - WARNINGS_SHOWN} more like these.`);
}

const warned = new Set<string>();

/** The two sides of a comparison mostly have the same faults. */
function warnOnce(message: string): void {
  if (!warned.has(message)) warn(message);
  warned.add(message);
}
