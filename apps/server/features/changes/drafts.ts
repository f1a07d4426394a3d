import { Injectable } from '@nestjs/common';
import type { Draft } from '#contracts';
import type { Actor, ChangeContent, Handover, PolicyEdit, Scope } from '#domain';
import { CHANGE_LIMITS, handoverOf, Refusal, scopeOf } from '#domain';
import { memo } from '#engine';
import { Database, type Rows } from '#event-store';
import { exportPath, hashOf, parsePolicyId, type Policy, policyId, readManifests, writePolicy } from '#manifests';
import { listed, ownerWords } from '#wording';
import { seesPolicy } from '../../core/access/disclosure.ts';
import { ownerOfVersion, type RevisionRef, Revisions } from '../../core/revisions/revisions.ts';
import { Handovers } from './handovers.ts';

export interface Drafted {
  readonly content: ChangeContent;
  /** Sorted by policy. Empty if the cluster already is as the draft would have it. */
  readonly edits: readonly PolicyEdit[];
}

export interface ReadDraft extends Drafted {
  /** Tierline's policies that the files lack, in the namespaces and kinds that they cover, and that it does not delete. */
  readonly kept: readonly string[];
}

export interface Intent extends Pick<ReadDraft, 'kept'> {
  readonly readable: ReadonlyMap<string, Policy>;
  readonly faulty: ReadonlySet<string>;
  /** Readable or faulty. */
  readonly written: ReadonlySet<string>;
  readonly deleted: readonly string[];
}

/** Turns what an author sends into edits against a revision. It stores nothing. */
@Injectable()
export class Drafts {
  /** A revision's files are read once to merge them, and again to make its edits. */
  private readonly parsed = new WeakMap<object, ReturnType<typeof readManifests>>();

  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
    private readonly handovers: Handovers,
  ) {}

  async read(caller: Actor, cluster: string, draft: Draft, earlier?: ChangeContent): Promise<ReadDraft> {
    const base = await this.revisions.resolve(cluster, draft.baseRevision);
    const handovers = await this.handovers.read(caller, base, draft, earlier?.handovers ?? []);
    return this.against(base, scopeOf(caller, cluster), draft, handovers);
  }

  /** For policies that Tierline wrote, which may lie in any namespace. */
  generated(base: RevisionRef, policies: readonly Policy[], deleted: string[] = []): Promise<Drafted> {
    return this.against(base, { everything: true }, { files: policies.map(fileOf), delete: deleted }, []);
  }

  /** What a draft puts and deletes. The `handed` policies are never pruned. */
  async intent(base: RevisionRef, scope: Scope, draft: Draft, handed: ReadonlySet<string>): Promise<Intent> {
    const { files = [], delete: named = [], prune } = draft;
    requireWithin(
      files.reduce((sum, { content }) => sum + Buffer.byteLength(content), 0),
      'bytes',
    );
    const { policies, faults } = memo(this.parsed, files, () => readManifests(files, { policiesOnly: true }));
    const faulty = new Set(faults.map(({ policy }) => policy));
    const readable = new Map(policies.map((policy) => [policyId(policy), policy]));
    const written = new Set([...readable.keys(), ...faulty]);
    requireWithin(written.size + new Set(named).size, 'policies');
    if (prune) requireCover(written);

    // Before any lookup, so that no answer tells whether another tenant's policy exists.
    requireOwn(scope, [...written, ...named]);
    const lacking = (await this.lacking(base, written)).filter((id) => !handed.has(id));
    const deleted = [...new Set(prune ? [...named, ...lacking] : named)].sort();
    return { readable, faulty, written, deleted, kept: prune ? [] : lacking.filter((id) => !named.includes(id)) };
  }

  private async against(
    base: RevisionRef,
    scope: Scope,
    draft: Draft,
    handovers: readonly Handover[],
  ): Promise<ReadDraft> {
    const { files = [] } = draft;
    const handed = new Set(handovers.map(({ policy }) => policy));
    const { readable, faulty, written, deleted, kept } = await this.intent(base, scope, draft, handed);
    const ids = [...new Set([...written, ...deleted, ...handed])];
    requireWithin(ids.length, 'policies');
    const existing = await this.revisions.policies(base, ids);
    for (const id of deleted) requireDeletable(id, written.has(id) || handed.has(id), existing.has(id));

    const differs = (id: string): boolean => {
      const policy = readable.get(id);
      return !policy || faulty.has(id) || hashOf(policy) !== existing.get(id)?.hash;
    };
    for (const { policy, to } of handovers)
      if (to && written.has(policy) && differs(policy)) throw editedAndHandedBack(policy);
    const edited = ids.filter((id) => handed.has(id) || differs(id)).sort();
    const replaced = edited.flatMap((id) => existing.get(id) ?? []);
    requireManaged(replaced.filter(({ policy }) => !handed.has(policy)));
    const asTheyAre = byId(replaced.filter(({ policy }) => handed.has(policy) && !written.has(policy)).map(policyIn));
    const takenOver = handovers.flatMap(({ policy, from }) => (from && asTheyAre.get(policy)) ?? []);
    const content = {
      files: [...files, ...takenOver.map(fileOf)],
      put: edited.flatMap((id) => readable.get(id) ?? asTheyAre.get(id) ?? []),
      delete: deleted,
      before: replaced.map(policyIn),
      unchanged: ids.filter((id) => !edited.includes(id)),
      ...(handovers.length > 0 && { handovers }),
    };
    return { content, edits: editsOf(edited, content), kept };
  }

  /**
   * Files cover each namespace in which they have a NetworkPolicy, and each admin kind of which they have a policy. If
   * they have any firewall, they cover those of the same namespaces. What Tierline wrote for grants is never lacking.
   */
  private async lacking({ cluster, revision }: RevisionRef, written: ReadonlySet<string>): Promise<string[]> {
    if (written.size === 0) return [];
    const names = [...written].flatMap((id) => parsePolicyId(id) ?? []);
    const namespaces = names.flatMap(({ namespace }) => namespace ?? []);
    const homes = names.flatMap(({ kind, namespace }) => (kind === 'NetworkPolicy' ? namespace! : []));
    const kinds = [...new Set(names.map(({ kind }) => kind))];
    const rows = await this.db.lookUp<{ policy: string }>`
      SELECT policy FROM policy_versions
      WHERE cluster = ${cluster} AND managed AND since <= ${revision} AND (until IS NULL OR until > ${revision})
        AND kind = ANY(${kinds})
        AND (namespace IS NULL OR namespace = ANY(${homes}) OR (kind = 'EgressFirewall' AND namespace = ANY(${namespaces})))
        AND (policy, since) NOT IN (SELECT policy, since FROM keeping_policies WHERE cluster = ${cluster})
        AND policy NOT IN (
          SELECT policy FROM grant_policies JOIN grants ON id = grant_id
          WHERE ended_at IS NULL AND cluster = ${cluster} AND grants.kind = 'written')`;
    return rows.flatMap(({ policy }) => (written.has(policy) ? [] : policy)).sort();
  }

  /**
   * Puts back what a merged change replaced. Its base is what that change left, so a later edit is a conflict; what
   * is already as it was is left out.
   */
  async undo(at: RevisionRef, merged: ChangeContent, spared: readonly string[]): Promise<Drafted> {
    const former = new Map(merged.before.map((policy) => [policyId(policy), policy]));
    const ids = [...merged.put.map(policyId), ...merged.delete].filter((id) => !spared.includes(id)).sort();
    const existing = await this.revisions.policies(at, ids);
    const handovers = (merged.handovers ?? [])
      .filter(({ policy, from }) => existing.get(policy)?.managed === (from !== undefined))
      .map(({ policy, from, to }) => ({ policy, from: to, to: from }));
    const isUndone = (id: string): boolean =>
      existing.get(id)?.hash === hashIfAny(former.get(id)) && !handovers.some(({ policy }) => policy === id);
    const edited = ids.filter((id) => !isUndone(id));
    const put = edited.flatMap((id) => former.get(id) ?? []);
    const content = {
      files: put.map(fileOf),
      put,
      delete: edited.filter((id) => !former.has(id)),
      before: merged.put.filter((policy) => edited.includes(policyId(policy))),
      unchanged: [],
      ...(handovers.length > 0 && { handovers }),
    };
    return { content, edits: editsOf(edited, content) };
  }
}

export function policyIn({ manifest }: Rows.PolicyVersion): Policy {
  return JSON.parse(manifest) as Policy;
}

export function fileOf(policy: Policy): ChangeContent['files'][number] {
  return { name: exportPath(policy), content: writePolicy(policy) };
}

export function editsOf(ids: readonly string[], content: ChangeContent): PolicyEdit[] {
  const [before, after] = [byId(content.before), byId(content.put)];
  return ids.map((policy) => {
    const [base, priority] = [hashIfAny(before.get(policy)), priorityOf(after.get(policy))];
    const put = base ? 'update' : 'create';
    return {
      policy,
      action: content.delete.includes(policy) ? 'delete' : put,
      ...(base && { base }),
      ...(priority !== undefined && priority !== priorityOf(before.get(policy)) && { priority }),
      ...(handoverOf(content, policy) && { handsOver: true as const }),
    };
  });
}

/** The policies that are no longer what, or whose, the author saw. It goes by content: `base` may be an older release's hash. */
export function conflictsOf({ content, edits }: Drafted, present: ReadonlyMap<string, Rows.PolicyVersion>): string[] {
  const before = byId(content.before);
  const hasMoved = (id: string): boolean => {
    const [row, wasManaged] = [present.get(id), !handoverOf(content, id)?.from];
    return row?.hash !== hashIfAny(before.get(id)) || (row !== undefined && row.managed !== wasManaged);
  };
  return edits.map(({ policy }) => policy).filter(hasMoved);
}

export function haveSameEffect(one: ChangeContent, other: ChangeContent): boolean {
  const effectOf = ({ put, delete: deleted, handovers = [] }: ChangeContent): string =>
    hashOf([put, deleted, handovers]);
  return effectOf(one) === effectOf(other);
}

export function byId(policies: readonly Policy[]): Map<string, Policy> {
  return new Map(policies.map((policy) => [policyId(policy), policy]));
}

function hashIfAny(policy: Policy | undefined): string | undefined {
  return policy && hashOf(policy);
}

function priorityOf(policy: Policy | undefined): number | undefined {
  return policy?.kind === 'AdminNetworkPolicy' ? policy.spec.priority : undefined;
}

export function requireEdits({ edits, content, kept }: ReadDraft): void {
  if (edits.length > 0) return;
  if (content.unchanged.length === 0) {
    const remedy = 'Check that the files are the right ones, or name a policy to delete.';
    throw new Refusal('invalid', 'empty-change', 'This change holds no policy.', remedy);
  }
  if (kept.length > 0) {
    const happened = `This would change no policy. The files lack ${listed(kept)}, but what they lack is kept.`;
    throw new Refusal('conflict', 'nothing-to-change', happened, 'Give a policy that differs, or delete with --prune.');
  }
  throw new Refusal(
    'conflict',
    'nothing-to-change',
    'This would change no policy: the cluster already is as it asks.',
    'Give a policy that differs, or one to delete.',
  );
}

function requireWithin(amount: number, limit: 'bytes' | 'policies'): void {
  if (amount <= CHANGE_LIMITS[limit]) return;
  const [asked, allowed] = [amount, CHANGE_LIMITS[limit]].map((count) => count.toLocaleString('en'));
  const happened = `This change holds ${asked} ${limit}, and the limit is ${allowed}.`;
  throw new Refusal('too-large', 'change-too-large', happened, 'Split it into several changes.');
}

function requireCover(written: ReadonlySet<string>): void {
  if (written.size > 0) return;
  const happened = 'Pruning goes by the namespaces and kinds of the policies in the files, and there are none.';
  throw new Refusal('invalid', 'nothing-to-prune', happened, 'Give the policies to keep, or name those to delete.');
}

function requireOwn(scope: Scope, ids: readonly string[]): void {
  const foreign = ids.find((id) => !seesPolicy(scope, id));
  if (scope.everything || foreign === undefined) return;
  throw new Refusal(
    'forbidden',
    'not-your-policy',
    `${foreign} is not yours to edit. A member edits only the NetworkPolicies in their tenant's namespaces: ${[...scope.namespaces].join(', ') || 'none'}.`,
    'Check metadata.namespace, or ask an admin to make this change.',
  );
}

function requireDeletable(id: string, written: boolean, exists: boolean): void {
  if (written)
    throw new Refusal('invalid', 'put-and-deleted', `${id} is both put and deleted.`, 'Do one or the other.');
  if (exists) return;
  throw new Refusal(
    'not-found',
    'unknown-policy',
    `There is no ${id} to delete.`,
    'Check the name with `tierline cluster policies`.',
  );
}

function requireManaged(rows: readonly Rows.PolicyVersion[]): void {
  const foreign = rows.find(({ managed }) => !managed);
  if (!foreign) return;
  throw new Refusal(
    'conflict',
    'not-managed',
    `${foreign.policy} belongs to ${ownerWords(ownerOfVersion(foreign))}: Tierline models it, but never edits or exports it.`,
    'Change it there, add a policy of another name, or have an admin run `tierline change take-over`.',
  );
}

function editedAndHandedBack(id: string): Refusal {
  return new Refusal('invalid', 'put-and-handed-back', `${id} is both edited and handed back.`, 'Do one or the other.');
}
