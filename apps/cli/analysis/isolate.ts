import { isolate, type Isolation as Analysed } from '#analysis';
import type { Isolation as Answered } from '#contracts';
import type { IsolationMode } from '#generators';
import { isLabelKey, isLabelValue } from '#manifests';
import { isolationChange, isolationEffects, isolationVerdict, isolationWarnings, leadingBreaks } from '#wording';
import type { ShowOptions } from '../changes/show.ts';
import { readCheckSettings } from '../input/check-files.ts';
import type { SourceOptions, TrafficOptions } from '../input/options.ts';
import { readStateForAnyPod, warnOfCaveats } from '../input/state.ts';
import { readTrafficFiles } from '../input/traffic.ts';
import { CommandError, EXIT_NEGATIVE } from '../terminal/failure.ts';
import { print, warn } from '../terminal/output.ts';
import { counted, plain } from '../terminal/text.ts';
import { Remote } from './remote.ts';

export interface IsolateOptions extends SourceOptions, TrafficOptions, ShowOptions {
  readonly label: string;
  readonly mode?: IsolationMode;
  readonly priority?: number;
  readonly reserve?: readonly string[];
  readonly prune?: boolean;
  readonly remove?: boolean;
  readonly check?: boolean;
  readonly submit?: boolean;
  readonly title?: string;
  readonly config?: string;
}

type Isolation = Analysed | Answered;

const FINDINGS_SHOWN = 10;

export async function runIsolate(options: IsolateOptions): Promise<void> {
  requireSound(options);
  const remote = await Remote.of(options);
  const answered = remote && (await fromServer(remote, options));
  const isolation = answered ?? (await fromFiles(options));
  const isBehind = isolation.put.length + isolation.delete.length > 0;
  warnOfCaveats(isolation.caveats);
  for (const warning of isolationWarnings(isolation)) warn(warning);
  if (isolation.proof?.proved === false) warn(isolationVerdict(isolation));
  if (isolation.proof?.proved === false || (options.check && isBehind)) process.exitCode = EXIT_NEGATIVE;
  // The change's review lists the breaks and findings itself.
  if (answered && options.submit && isBehind) return submit(answered, options);

  for (const warning of harmWords(isolation)) warn(warning);
  if (isolation.findings.some(({ severity }) => severity === 'error')) process.exitCode = EXIT_NEGATIVE;
  const { yaml, ...json } = isolation;
  print(options.output, json, () => {
    const summary = [isolationVerdict(isolation), ...isolationEffects(isolation)].map(plain);
    if (options.submit || options.check) return summary;
    const comments = [...summary, ...isolation.delete.map((id) => `Delete ${id}`)].map((line) => `# ${line}`);
    return yaml ? [...comments, '---', yaml.trimEnd()] : comments;
  });
}

function requireSound({ label, reserve, cluster, submit: submits, title, wait }: IsolateOptions): void {
  if (!isLabelKey(label)) throw new CommandError(`--label: "${label}" is not a label's key. Give one such as tenant.`);
  const bad = reserve?.find((value) => !isLabelValue(value));
  if (bad !== undefined)
    throw new CommandError(`--reserve: "${bad}" is not a label's value. Give one for each tenant.`);
  if (submits && cluster === undefined) throw new CommandError('--submit needs --cluster: files take no changes.');
  if (!submits && (wait || title !== undefined)) throw new CommandError('--title and --wait go with --submit.');
}

async function fromServer(remote: Remote, options: IsolateOptions): Promise<Answered> {
  const { label, mode, priority, reserve, prune, remove } = options;
  const query = {
    label,
    mode,
    priority,
    reserve: reserve?.join(),
    prune: prune?.toString(),
    remove: remove?.toString(),
  };
  return remote.get('/isolation/plan', query);
}

async function fromFiles(options: IsolateOptions): Promise<Analysed> {
  const { label, mode, priority, reserve, prune, remove } = options;
  const settings = await readCheckSettings(options.config);
  const state = await readStateForAnyPod(options);
  const traffic = options.traffic && (await readTrafficFiles(state, options.traffic));
  return isolate(state, { label, mode, priority, reserve, prune, remove, settings, traffic });
}

async function submit(isolation: Answered, options: IsolateOptions): Promise<void> {
  const [{ connect }, { present }] = await Promise.all([import('../client/index.ts'), import('../changes/show.ts')]);
  const api = await connect();
  const body = { ...isolationChange(isolation), ...(options.title !== undefined && { title: options.title }) };
  await present(
    api,
    await api.post('/clusters/{cluster}/changes', { path: { cluster: options.cluster! }, body }),
    options,
  );
}

/** For standard error, since the manifests are the result. */
function harmWords(isolation: Isolation): string[] {
  const { groups, rest } = leadingBreaks(isolation);
  const findings = isolation.findings.filter(({ severity }) => severity !== 'info');
  const more = findings.length - FINDINGS_SHOWN;
  return [
    ...groups.map(({ title, causes }) => [title, ...causes.map(({ words }) => `  ${words}`)].join('\n')),
    ...rest,
    ...findings
      .slice(0, FINDINGS_SHOWN)
      .map(
        ({ severity, rule, policy, message }) =>
          `${[rule, policy].filter(Boolean).join(' in ')} (${severity}): ${message}`,
      ),
    ...(more > 0 ? [`and ${counted(more, 'more finding')}, which -o json lists`] : []),
  ];
}
