import { load } from 'js-yaml';
import { importOf, readFiles } from '#analysis';
import type { Cluster } from '#contracts';
import { countsOf } from '#engine';
import { formatDiagnostic, textOf } from '#manifests';
import { type Body, connect } from '../client/index.ts';
import { readInput } from '../input/state.ts';
import { CommandError } from '../terminal/failure.ts';
import type { Output } from '../terminal/options.ts';
import { print, warn } from '../terminal/output.ts';
import { counted, factTable, table } from '../terminal/text.ts';

type SettingsPatch = Body<'patch', '/clusters/{cluster}/settings'>;

export interface SettingsOptions extends Output, Partial<Cluster['settings']['review']> {
  readonly profile?: Cluster['profile'];
  readonly podCidr?: string[];
  readonly gitUrl?: string;
  readonly gitBranch?: string;
  readonly gitFolder?: string;
  readonly gitPullRequests?: 'github' | 'gitlab' | 'off';
  readonly checks?: string;
  readonly unset?: ('profile' | 'pod-cidr' | 'git' | 'checks')[];
}

export interface ImportOptions extends Output {
  readonly file?: string[];
  readonly context?: string;
  readonly adopt?: boolean;
}

const UNSET = {
  profile: { profile: null },
  'pod-cidr': { podCidrs: null },
  git: { git: null },
  checks: { checks: {} },
};

export async function create(name: string, options: SettingsOptions): Promise<void> {
  const body = { name, ...(await patchOf(options)) };
  print(options.output, await (await connect()).post('/clusters', { body }), clusterLines);
}

export async function set(name: string, options: SettingsOptions): Promise<void> {
  const api = await connect();
  const { settings } = await api.get('/clusters/{cluster}', { path: { cluster: name } });
  const patch = await patchOf(options, settings.git);
  for (const setting of options.unset ?? []) Object.assign(patch, UNSET[setting]);
  const cluster = await api.patch('/clusters/{cluster}/settings', { path: { cluster: name }, body: patch });
  print(options.output, cluster, clusterLines);
}

export async function show(name: string, { output }: Output): Promise<void> {
  print(output, await (await connect()).get('/clusters/{cluster}', { path: { cluster: name } }), clusterLines);
}

export async function list({ output }: Output): Promise<void> {
  const items = await (await connect()).all('/clusters');
  const rows = items.map(({ name, profile, revision }) => [name, profile, revision]);
  print(output, { items }, () => table(rows, ['CLUSTER', 'PROFILE', 'REVISION']));
}

/** The manifests are read here, so that only what a policy can see ever leaves this machine. */
export async function importInventory(name: string, { file, context, adopt, output }: ImportOptions): Promise<void> {
  const input = await readInput(file, { context });
  const { inventory, policies, faults } = input;
  // A file can be mended first. What is live is there whether or not it is valid, and will show as drift.
  const body = importOf(file ? input : { ...input, faults: [] }, file?.[0] ?? `${context}`, adopt);
  const leftOut = file ? [] : faults.filter(({ tolerated }) => !tolerated);
  for (const fault of leftOut) warn(`Left out an invalid policy. ${formatDiagnostic(fault)}`);
  if (adopt && faults.length > 0)
    warn(`The policies have ${counted(faults.length, 'fault')}, which \`tierline lint\` lists.`);
  if (!adopt && policies.length > 0) {
    warn(`Left out ${counted(policies.length, 'policy', 'policies')}: only --adopt or a change brings policies in.`);
  }

  const result = await (await connect()).put('/clusters/{cluster}/inventory', { path: { cluster: name }, body });
  const contents = contentWords({ ...countsOf(inventory), policies: body.adopt?.length });
  print(output, result, ({ revision, changed }) => [
    changed
      ? `Imported ${contents} as revision ${revision} of ${name}.`
      : `Nothing has changed: ${name} stays at revision ${revision}.`,
  ]);
}

async function patchOf(options: SettingsOptions, present?: Cluster['settings']['git']): Promise<SettingsPatch> {
  const {
    profile,
    podCidr,
    gitUrl,
    gitBranch,
    gitFolder,
    gitPullRequests,
    checks,
    output: _output,
    unset: _unset,
    ...review
  } = options;
  const git = {
    url: gitUrl ?? present?.url ?? '',
    branch: gitBranch ?? present?.branch,
    folder: gitFolder ?? present?.folder,
    pullRequests: gitPullRequests === 'off' ? undefined : (gitPullRequests ?? present?.pullRequests),
  };
  if ((gitBranch ?? gitFolder ?? gitPullRequests) !== undefined && !git.url)
    throw new CommandError('There is no repository yet. Give --git-url.');
  return {
    profile,
    podCidrs: podCidr?.flatMap((cidrs) => cidrs.split(',')),
    git: (gitUrl ?? gitBranch ?? gitFolder ?? gitPullRequests) === undefined ? undefined : git,
    checks: checks === undefined ? undefined : ((await readYaml(checks)) as SettingsPatch['checks']),
    review,
  };
}

async function readYaml(path: string): Promise<unknown> {
  const [file, ...others] = await readFiles([path]);
  if (!file || others.length > 0) throw new CommandError(`${path} is a folder. Give one file.`);
  return load(textOf(file), { filename: file.name });
}

function contentWords({ policies, ...counts }: Record<string, number | undefined>): string {
  const words = Object.entries(counts).map(([plural, count = 0]) => counted(count, plural.slice(0, -1)));
  return [...words, ...(policies === undefined ? [] : [counted(policies, 'policy', 'policies')])].join(', ');
}

function clusterLines({ name, revision, profile, counts, settings }: Cluster): string[] {
  const { review, git, podCidrs } = settings;
  return factTable({
    Cluster: name,
    Revision: revision,
    Profile: profile,
    Holds: counts && contentWords(counts),
    'Pod network': podCidrs?.join(', '),
    Git: git && `${git.url}, branch ${git.branch}${git.folder && `, folder ${git.folder}`}`,
    Approvals: `${review.platformApprovals} for admin policies, ${review.tenantApprovals} for each tenant, ${review.outsideApprovals} for the outside`,
    'Auto-merge': review.autoMerge ? 'on' : 'off',
    Approvers: review.independentApprovers && 'must be independent of the authors',
    Digest: review.requireDigest && 'required to approve, waive or merge in an emergency',
  });
}
