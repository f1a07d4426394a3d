// The two ways in which a revision reaches a branch. Either may be cut off at any point and run again, also by two
// workers at once: each first asks the remote what has been done.
import type { ExportOutcome, GitTarget, PullRequest } from '#domain';
import { type Announcement, commitMessage, EXPORT_TRAILER, requestText } from './announcement.ts';
import { ExportFailure } from './export-failure.ts';
import type { Files, Folder } from './git/folder.ts';
import type { Forge } from './git/forge.ts';
import type { NewCommit, Repository } from './git/repository.ts';

export interface Step {
  readonly git: GitTarget;
  readonly repository: Repository;
  readonly folder: Folder;
  readonly committer: string;
  readonly announcement: Announcement;
  readonly wanted: Files;
  /** Absent before the first export to this target. */
  readonly exported?: Files;
}

type Plan = Pick<NewCommit, 'put' | 'remove'>;

/** Gives nothing if the branch moved meanwhile, so that the step must start again. */
export async function pushToBranch(step: Step): Promise<ExportOutcome | undefined> {
  const { repository, folder, announcement } = step;
  const pushed = folder.tip && (await repository.findByTrailer(folder.tip, EXPORT_TRAILER, announcement.id));
  if (pushed) return exportedAs(step, pushed);
  // Lost revisions wrote files that the last export on record knows nothing of, and their commits name other changes.
  const plan = await folder.plan(step.wanted, announcement.replacesLost ? undefined : step.exported);
  if (isEmpty(plan) && !announcement.replacesLost) return exportedAs(step, await folder.lastChange());

  const commit = await commitOf(step, plan);
  return (await push(step, commit)) ? exportedAs(step, commit) : undefined;
}

/** Puts the folder back to `wanted`, with no new revision. Says whether it was not there already. */
export async function returnTo(step: Omit<Step, 'announcement'>, message: string): Promise<boolean> {
  const { repository, folder, wanted, committer } = step;
  const plan = await folder.plan(wanted, undefined);
  if (isEmpty(plan)) return false;
  await push(step, await repository.commit({ ...plan, parent: folder.tip, message }, committer));
  return true;
}

/** Gives false if the branch moved meanwhile. */
async function push({ git, repository, folder }: Omit<Step, 'announcement'>, commit: string): Promise<boolean> {
  try {
    await repository.push(commit, git.branch);
    return true;
  } catch (error) {
    if ((await repository.tipOf(git.branch)) === folder.tip) throw error;
    return false;
  }
}

/** `earlier` is the request that was last recorded. Gives nothing if the branch moved meanwhile. */
export async function requestMerge(
  step: Step,
  forge: Forge,
  earlier?: PullRequest,
): Promise<ExportOutcome | undefined> {
  const { git, repository, folder, announcement, exported, wanted } = step;
  if (!folder.tip) {
    throw new ExportFailure(`The repository has no branch ${git.branch} to open a request against. Create it.`);
  }
  // By content, since squashing or rebasing makes another commit and may drop its trailer.
  if (exported && folder.hasStep(exported, wanted)) return exportedAs(step, await folder.lastChange());
  const plan = await folder.plan(wanted, exported);
  if (isEmpty(plan)) return exportedAs(step, await folder.lastChange());

  // A hand edit to one of these files puts the request in conflict. The name changes with it, so that a new request
  // takes over and no branch is ever forced.
  const version = folder.versionOf([announcement.id, ...plan.put.keys(), ...plan.remove]).slice(0, 8);
  const branches = await repository.branches();
  const head = branchName(announcement.cluster, `${announcement.revision}-${version}`, branches);
  const found = await forge.find(head, git.branch);
  let request = found.find(({ state }) => state === 'open') ?? found[0];
  if (!request) {
    if (!branches.includes(head)) await repository.push(await commitOf(step, plan), head);
    request = await forge.open({ head, base: git.branch, ...requestText(announcement) });
  }
  if (request.state === 'closed' && (await repository.tipOf(git.branch)) !== folder.tip) return undefined;
  if (earlier?.state === 'open' && earlier.number !== request.number) await closeSuperseded(forge, earlier);
  return { type: 'ExportRequested', revision: announcement.revision, request };
}

/** Git cannot have a branch `tierline/prod/7` beside one named `tierline` or `tierline/prod`. */
function branchName(cluster: string, step: string, branches: readonly string[]): string {
  const isBlocked = branches.includes('tierline') || branches.includes(`tierline/${cluster}`);
  return ['tierline', cluster, step].join(isBlocked ? '-' : '/');
}

async function closeSuperseded(forge: Forge, { number }: PullRequest): Promise<void> {
  try {
    await forge.close(number);
  } catch (error) {
    // A request that someone has merged or deleted cannot be closed, and must not hold up its successor.
    if (!(error instanceof ExportFailure && /answered 4\d\d/.test(error.message))) throw error;
  }
}

function commitOf({ repository, folder, announcement, committer }: Step, plan: Plan): Promise<string> {
  return repository.commit({ ...plan, parent: folder.tip, message: commitMessage(announcement) }, committer);
}

function isEmpty({ put, remove }: Plan): boolean {
  return put.size + remove.length === 0;
}

function exportedAs({ announcement }: Step, commit: string): ExportOutcome {
  return { type: 'RevisionExported', revision: announcement.revision, commit };
}
