import { Injectable } from '@nestjs/common';
import type { ChangeState, ChangeSubmitted, PolicyForms, PromotionState, Signer } from '#domain';
import { carryEdit, promotionIdOf, Refusal, stepIn } from '#domain';
import { Database, EventStore, type Work } from '#event-store';
import { Reports } from '../../core/analysis/reports.ts';
import { appendToPromotion, loadPromotion } from '../../core/promotions/log.ts';
import { Revisions } from '../../core/revisions/revisions.ts';
import { byId, Drafts, editsOf, policyIn } from '../changes/drafts.ts';
import { loadChange } from '../changes/log.ts';
import { Proposals } from '../changes/proposals.ts';
import { revertsOf } from '../changes/queries/related.ts';

/** A change for another cluster, which lacks only its author. */
export type Carried = Omit<ChangeSubmitted, 'type' | 'change' | 'author'> &
  Required<Pick<ChangeSubmitted, 'promotedFrom'>>;

/** Carries a merged change to another cluster. It does not ask who wants that. */
@Injectable()
export class Promoter {
  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly revisions: Revisions,
    private readonly reports: Reports,
    private readonly drafts: Drafts,
    private readonly proposals: Proposals,
  ) {}

  /**
   * What promoting a change carries, by policy. Its author's edits, without Tierline's upkeep. A change that was itself
   * promoted may lack what its cluster already had, which the next cluster still needs.
   */
  async editsOf(change: ChangeState): Promise<Map<string, PolicyForms>> {
    const { promotedFrom, proposal, version } = change;
    const given = promotedFrom && (await this.editsOf(await loadChange(this.store, promotedFrom.change)));
    if (given && version === 1 && change.reverts === undefined) return given;
    const content = await this.reports.content(proposal.content);
    const [before, after] = [byId(content.before), byId(content.put)];
    return new Map([
      ...[...(given ?? [])].filter(([policy]) => promotedFrom!.inPlace.includes(policy)),
      ...proposal.edits.map(
        ({ policy }) => [policy, { before: before.get(policy), after: after.get(policy) }] as const,
      ),
    ]);
  }

  /** The promotion's change in a cluster, if that is open, or merged and not reverted. */
  async standingIn(promotion: PromotionState, cluster: string): Promise<ChangeState | undefined> {
    const step = stepIn(promotion, cluster);
    const { changesAfter } = await this.revisions.existing(cluster);
    if (!step || step.inPlace || step.revertedBy || step.change <= changesAfter) return undefined;
    const change = await loadChange(this.store, step.change);
    return change.outcome === 'rejected' || change.outcome === 'withdrawn' ? undefined : change;
  }

  /** Why a change can go to no cluster, if it cannot. */
  async obstacleTo(change: ChangeState): Promise<Refusal | undefined> {
    const { id, cluster, outcome, proposal, ends } = change;
    const refusal = (code: string, happened: string, remedy: string): Refusal =>
      new Refusal('conflict', code, `Change ${id} ${happened}.`, remedy);
    if (outcome !== 'merged') {
      const remedy = outcome ? 'It never took effect.' : 'Promote it once it has merged.';
      return refusal('not-merged', 'has not merged, so there is nothing to promote', remedy);
    }
    if (ends !== undefined || (await this.db.accessRequest.count({ where: { cluster, change: id } })) > 0) {
      const remedy = 'Use `tierline access` in the other cluster, which works out what is needed there.';
      return refusal('not-promotable', 'gives or ends an access in its own cluster', remedy);
    }
    if (proposal.edits.some(({ handsOver }) => handsOver)) {
      const remedy = 'Use `tierline change take-over` or `hand-back` in the other cluster.';
      return refusal('not-promotable', "changes a policy's owner, and each cluster has its own", remedy);
    }
    if ((await revertsOf(this.db, change)).some((revert) => revert.outcome === 'merged'))
      return refusal('source-reverted', 'has been reverted', 'Submit it again, and promote that change.');
    const end = await this.endOf(change);
    return end && end <= new Date()
      ? refusal('source-ended', 'was for a time, and has ended', 'Submit a new change.')
      : undefined;
  }

  /** Nothing if the cluster already is as the change would have it. It stores only blobs. */
  async carry(source: ChangeState, cluster: string): Promise<Carried | undefined> {
    const { title, description } = source.proposal;
    const obstacle = await this.obstacleTo(source);
    if (obstacle) throw obstacle;
    const origin = { promotion: promotionIdOf(source), change: source.id, authors: source.authors };

    const undone = await this.counterpartOfReverted(source, cluster);
    if (undone) {
      const proposal = await this.proposals.revertOf(undone, description);
      return proposal && { cluster, proposal, reverts: undone.id, promotedFrom: { ...origin, inPlace: [] } };
    }

    const edits = await this.editsOf(source);
    const head = await this.revisions.resolve(cluster);
    const present = await this.revisions.policies(head, [...edits.keys()]);
    const carried = new Map<string, PolicyForms>();
    for (const [policy, edit] of edits) {
      const row = present.get(policy);
      const forms = carryEdit(edit, row && policyIn(row));
      if (forms) carried.set(policy, forms);
    }

    const put = [...carried.values()].flatMap(({ after }) => after ?? []);
    const deleted = [...carried].flatMap(([policy, { after }]) => (after ? [] : policy));
    const drafted = await this.drafts.generated(head, put, deleted);
    const ids = drafted.edits.map(({ policy }) => policy);
    if (ids.length === 0) return undefined;
    const content = { ...drafted.content, before: ids.flatMap((policy) => carried.get(policy)!.before ?? []) };
    const heading = { title, description, expiresAt: (await this.endOf(source))?.toISOString() };
    return {
      cluster,
      proposal: await this.proposals.store({ content, edits: editsOf(ids, content) }, heading),
      promotedFrom: { ...origin, inPlace: [...edits.keys()].filter((policy) => !ids.includes(policy)) },
    };
  }

  /** Submits it, and gives its number. */
  async open(work: Work, source: ChangeState, carried: Carried, author: Signer): Promise<number> {
    const { cluster, promotedFrom } = carried;
    const change = await this.proposals.submit(work, { ...carried, author });
    await appendToPromotion(work, promotedFrom.promotion, [
      { type: 'ChangePromoted', cluster, change, source: { cluster: source.cluster, change: source.id } },
    ]);
    return change;
  }

  /** A plain revert undoes what its original became in that cluster, which may have been revised there. */
  private async counterpartOfReverted(revert: ChangeState, cluster: string): Promise<ChangeState | undefined> {
    if (revert.reverts === undefined || revert.version > 1) return undefined;
    const original = await loadChange(this.store, revert.reverts);
    const counterpart = await this.standingIn(await loadPromotion(this.store, promotionIdOf(original)), cluster);
    return counterpart?.outcome === 'merged' ? counterpart : undefined;
  }

  /** When a change expires or expired. Extending or revoking its grant has moved that. */
  private async endOf({ id, proposal }: ChangeState): Promise<Date | undefined> {
    const grant = await this.db.grant.findFirst({ where: { change: id } });
    if (grant) return grant.endedAt ?? grant.until ?? undefined;
    return proposal.expiresAt === undefined ? undefined : new Date(proposal.expiresAt);
  }
}
