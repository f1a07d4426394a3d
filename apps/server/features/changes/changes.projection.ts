import type { Activity } from '#contracts';
import type { ChangeState, DismissalCause, LoggedChangeEvent } from '#domain';
import { askedBy, basisOf, changes, editedNamespaces, hasFailed, statusOf } from '#domain';
import { type BatchProjection, type Recorded, type Rows, type Transaction, writeRows } from '#event-store';
import { Projects } from '../../platform/index.ts';

const CAUSES: Readonly<Record<DismissalCause, string>> = {
  revised: 'the change was revised',
  'potential-changed': 'what it opens or closes for any pod has changed',
  'needs-changed': 'the approvals that it needs have changed',
  'new-finding': 'it has a new error or warning',
  relabelled: 'relabelling has made it open connections that it did not open then',
  'evaluation-failed': 'it could not be evaluated again',
  'outcome-changed': 'its impact or findings changed',
  'not-entitled': 'the role or membership behind it has ended',
};

export function stateOf({ state }: Pick<Rows.Change, 'state'>): ChangeState {
  return JSON.parse(state) as ChangeState;
}

@Projects()
export class ChangesProjection implements BatchProjection<LoggedChangeEvent> {
  readonly name = 'changes';
  readonly version = 3;

  async reset(tx: Transaction): Promise<void> {
    await tx.change.deleteMany();
    await tx.changeActivity.deleteMany();
    await tx.recheck.deleteMany();
  }

  async applyAll(tx: Transaction, batch: readonly Recorded<LoggedChangeEvent>[]): Promise<void> {
    const own = batch.filter(({ stream }) => stream.startsWith(`${changes.name}/`));
    if (own.length === 0) return;
    const stored = await tx.change.findMany({
      where: { id: { in: [...new Set(own.map(({ event }) => event.change))] } },
      select: { id: true, state: true, createdAt: true, updatedAt: true },
    });
    const rows = new Map<number, Omit<Rows.Change, keyof Columns> & { change: ChangeState }>();
    const activities: Rows.ChangeActivity[] = [];
    for (const { event, streamVersion, actor: by, at } of own) {
      const id = event.change;
      const row = rows.get(id) ?? stored.filter((it) => it.id === id).map((it) => ({ ...it, change: stateOf(it) }))[0];
      const change = changes.evolve(row?.change, event);
      if (!change) throw new Error(`Change ${id} begins with ${event.type}.`);

      const activity = activityOf(event);
      if (activity) activities.push({ change: id, streamVersion, by, at, ...activity, text: activity.text ?? null });
      const updatedAt = row && !activity ? row.updatedAt : at;
      rows.set(id, { change, streamVersion, createdAt: row?.createdAt ?? at, updatedAt });
    }
    const written = [...rows.values()].map(({ change, ...rest }): Rows.Change => ({ ...columnsOf(change), ...rest }));
    await writeRows(tx, 'changes', written, 'id');
    await writeRows(tx, 'change_activity', activities);
  }
}

type Columns = Omit<Rows.Change, 'streamVersion' | 'createdAt' | 'updatedAt'>;

function columnsOf(change: ChangeState): Columns {
  const { id, cluster, author, proposal, evaluation, emergency, outcome } = change;
  const mayExpire = !change.expired && (outcome === undefined || outcome === 'merged');
  const asked = askedBy(evaluation?.needs ?? []);
  return {
    id,
    cluster,
    author,
    state: JSON.stringify(change),
    status: statusOf(change),
    title: proposal.title,
    namespaces: editedNamespaces(proposal.edits),
    closesIn: [...(evaluation?.closesIn ?? [])],
    asksIn: asked.namespaces,
    asksGroups: asked.groups,
    priorities: proposal.edits.flatMap(({ priority }) => priority ?? []),
    failed: hasFailed(change),
    reverts: change.reverts ?? null,
    version: change.version,
    evaluations: change.evaluations,
    basis: evaluation ? JSON.stringify(basisOf(evaluation)) : null,
    flagged: outcome === 'merged' && emergency !== undefined && !emergency.review,
    expiresAt: mayExpire && proposal.expiresAt ? new Date(proposal.expiresAt) : null,
  };
}

function activityOf(event: LoggedChangeEvent): Pick<Activity, 'kind' | 'text'> | undefined {
  switch (event.type) {
    case 'ChangeSubmitted':
      return { kind: 'submitted' };
    case 'ChangeRevised':
      return { kind: 'revised', text: event.rebasedOn ? `Rebased on revision ${event.rebasedOn}.` : undefined };
    case 'EvaluationRequested':
      return { kind: 'evaluation-requested' };
    case 'ChangeCommented':
      return { kind: 'commented', text: event.text };
    case 'ChangesRequested':
      return { kind: 'changes-requested', text: event.text };
    case 'ObjectionsLapsed':
      return { kind: 'objections-lapsed', text: `Of ${event.users.join(', ')}: ${CAUSES['not-entitled']}.` };
    case 'ChangeApproved':
      return { kind: 'approved', text: event.text };
    case 'ApprovalsDismissed':
      return { kind: 'approvals-dismissed', text: `Of ${event.users.join(', ')}: ${CAUSES[event.cause]}.` };
    case 'FindingWaived':
      return { kind: 'waived', text: event.reason };
    case 'WaiversLapsed':
      return { kind: 'waivers-lapsed' };
    case 'EmergencyDeclared':
      return { kind: 'emergency-declared', text: event.text };
    case 'EmergencyLapsed':
      return { kind: 'emergency-lapsed', text: `Because ${CAUSES[event.cause]}.` };
    case 'EmergencyReviewed':
      return { kind: 'emergency-reviewed', text: event.text };
    case 'ChangeRejected':
      return { kind: 'rejected', text: event.text };
    case 'ChangeWithdrawn':
      return { kind: 'withdrawn', text: event.text };
    case 'ChangeMerged':
      return { kind: 'merged', text: `As revision ${event.revision}.` };
    case 'ChangeExpired':
      return {
        kind: 'expired',
        text: event.revert ? `Its revert is change ${event.revert}.` : 'It was already undone.',
      };
    case 'ChangeEvaluated':
    case 'EvaluationConfirmed':
    case 'NeedsChanged':
    case 'ApproverRenamed':
      return undefined;
  }
}
