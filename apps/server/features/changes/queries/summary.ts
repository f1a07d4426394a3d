import type { ChangeExport, ChangeSummary, Enforcement, Finding, PolicyEdit, UpkeepEdit } from '#contracts';
import type { Actor, ChangeState, Outcome, Scope, Upkeep } from '#domain';
import { handoverOf, namespaceOf, scopeOf, statusOf } from '#domain';
import type { Rows } from '#event-store';
import { type Policy, writePolicy } from '#manifests';
import { discloseFindings, seesPolicy } from '../../../core/access/disclosure.ts';
import { viewOf } from '../../../core/access/involvement.ts';
import type { Report } from '../../../core/analysis/reports.ts';
import type { RevisionFacts } from '../../../core/revisions/revisions.ts';
import { actionsOpenTo } from '../actions.ts';
import { byId, type Drafted } from '../drafts.ts';
import type { Freshness } from '../evaluation/bases.ts';
import { unknownChange } from '../log.ts';
import { heldBackOf } from '../../exports/delivery.ts';
import { deliveryOf } from './delivery.ts';
import { requirementViews } from './requirements.ts';

export interface Sources {
  readonly row: Rows.Change;
  readonly change: ChangeState;
  readonly report: Report | undefined;
  /** The cluster's last revision. */
  readonly head: RevisionFacts;
  readonly freshness: Freshness;
  readonly exported: ChangeExport | undefined;
  readonly enforcement: Enforcement | undefined;
}

/** A change as the caller may see it, without its bulk. */
export function summaryOf(caller: Actor, sources: Sources): ChangeSummary {
  const { row, change, freshness } = sources;
  const view = viewOf(caller, change);
  if (!view) throw unknownChange(change.id);
  const particulars = view === 'affected' ? asBystander(change) : asParty(caller, view, sources);
  const heldBack = heldBackOf(change, sources.head, scopeOf(caller, change.cluster));
  return {
    id: change.id,
    cluster: change.cluster,
    view,
    status: statusOf(change),
    stale: freshness.stale,
    version: change.version,
    evaluatedAt: freshness.evaluatedAt,
    mergedAs: change.mergedAs,
    delivery: change.outcome === 'merged' ? deliveryOf(sources.exported, sources.enforcement, heldBack) : null,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
    ...particulars,
    findingCounts: countsOf(particulars.findings),
  };
}

function countsOf(findings: readonly Finding[]): ChangeSummary['findingCounts'] {
  const counts = { error: 0, warning: 0, info: 0 };
  for (const { severity, waiver } of findings) if (!waiver) counts[severity]++;
  return counts;
}

type Particulars = Omit<
  ChangeSummary,
  'id' | 'cluster' | 'view' | 'status' | 'stale' | 'version' | 'delivery' | 'findingCounts' | 'createdAt' | 'updatedAt'
>;

/** The platform's changes affect everyone, so their titles are shown. Another tenant's title is hidden. */
function asBystander({ author, proposal }: ChangeState): Particulars {
  const isPlatforms = proposal.edits.every(({ policy }) => namespaceOf(policy) === undefined);
  return {
    ...(isPlatforms ? { title: proposal.title, author } : { title: "A change to another team's policies", author: '' }),
    policies: [],
    findings: [],
    conflicts: [],
    needs: [],
    approvals: [],
    objections: [],
    actions: [],
  };
}

function asParty(caller: Actor, view: 'whole' | 'part', { change, report, head }: Sources): Particulars {
  const { proposal, evaluation, approvals, waivers, emergency } = change;
  const scope = scopeOf(caller, change.cluster);
  const own = (policy: string): boolean => seesPolicy(scope, policy);
  return {
    title: proposal.title,
    author: change.author,
    digest: evaluation?.digest,
    policies: proposal.edits.map(({ policy }) => policy).filter(own),
    counts: view === 'whole' ? report?.impact.total : undefined,
    beyondToday: view === 'whole' ? report?.impact[scope.everything ? 'beyondToday' : 'ownBeyondToday'] : undefined,
    findings: discloseFindings(scope, report ?? { findings: [] }, view === 'whole').map((finding) => ({
      ...finding,
      waiver: waivers.find(({ fingerprint }) => fingerprint === finding.fingerprint),
    })),
    conflicts: evaluation?.conflicts.filter(own) ?? [],
    ...(evaluation && failureView(evaluation, scope)),
    needs: requirementViews(caller, change.cluster, evaluation?.needs ?? [], approvals),
    approvals: approvals.map(({ by, related }) => ({ by: by.user, related })),
    objections: [...change.objections],
    emergency: emergency && { by: emergency.by, text: emergency.text, review: emergency.review },
    expiresAt: proposal.expiresAt,
    reverts: change.reverts,
    ends: change.ends,
    expiryRevert: change.expired?.revert,
    actions: actionsOpenTo(caller, change, head.settings.review.independentApprovers),
  };
}

/** An unforeseen error may quote anything in the cluster. */
export function failureView(
  { failure, overBudget }: Pick<Outcome, 'failure' | 'overBudget'>,
  scope: Scope,
): Pick<ChangeSummary, 'failure' | 'remedy'> {
  if (failure === undefined) return {};
  if (overBudget) return { failure, remedy: 'Split it into smaller changes, or have an admin raise the budget.' };
  return {
    failure: scope.everything ? failure : 'An admin can see the cause.',
    remedy: "Have an admin look into it: the worker's log has the details.",
  };
}

export function upkeepViews(scope: Scope, content: Drafted['content'], all: Upkeep['edits']): UpkeepEdit[] {
  const edits = all.filter(({ policy }) => seesPolicy(scope, policy));
  return editViews({ content, edits }).map((view, index) => ({ ...view, grant: edits[index]!.grant }));
}

export function editViews({ content, edits }: Drafted): PolicyEdit[] {
  const sides = [byId(content.before), byId(content.put)];
  return edits.map(({ policy, action }) => {
    const [before, after] = sides.map((side) => side.get(policy)).map((found) => found && yamlOf(found));
    return { policy, action, before, after, handover: handoverOf(content, policy) };
  });
}

// Every answer to a command shows the same cached content again.
const written = new WeakMap<Policy, string>();

function yamlOf(policy: Policy): string {
  const yaml = written.get(policy) ?? writePolicy(policy);
  written.set(policy, yaml);
  return yaml;
}
