import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import type { ChangePromotion } from '#contracts';
import type { Actor, ChangeState, Scope } from '#domain';
import { promotionIdOf, scopeOf, stagesFrom, wholeContent } from '#domain';
import { Database, EventStore } from '#event-store';
import { discloseFindings, seesPolicy } from '../../../core/access/disclosure.ts';
import { isParty, viewOf } from '../../../core/access/involvement.ts';
import { Reports } from '../../../core/analysis/reports.ts';
import { QueryOf } from '../../../core/api/index.ts';
import { loadOrders } from '../../../core/promotions/orders.ts';
import { loadChange, unknownChange } from '../../changes/log.ts';
import { revertsOf } from '../../changes/queries/related.ts';
import { Promoter } from '../promoter.ts';
import { hasRightIn } from '../rights.ts';
import { Survey, type Surveyed } from '../survey.ts';
import { clustersSeenBy } from './clusters.ts';
import { commonScope, compare, type Shown } from './comparison.ts';
import { promotionView } from './view.ts';

/** Where a change comes from, where it has got to and where it could go. */
export class GetPromotion extends QueryOf<{ caller: Actor; id: number }, ChangePromotion> {}

@QueryHandler(GetPromotion)
export class GetPromotionHandler implements IQueryHandler<GetPromotion> {
  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly reports: Reports,
    private readonly promoter: Promoter,
    private readonly survey: Survey,
  ) {}

  async execute({ caller, id }: GetPromotion): Promise<ChangePromotion> {
    const change = await loadChange(this.store, id);
    if (!viewOf(caller, change)) throw unknownChange(id);
    if (!isParty(caller, change)) return { targets: [] };
    const traveller = await this.survey.find(promotionIdOf(change));
    const [promotion] = await this.survey.of(traveller ? [traveller] : [], caller);
    return {
      promotion: promotion && promotionView(caller, promotion),
      targets: await this.targets(caller, change, promotion),
      source: await this.source(caller, change),
    };
  }

  private async targets(caller: Actor, change: ChangeState, promotion: Surveyed | undefined): Promise<string[]> {
    if (change.outcome !== 'merged' || viewOf(caller, change) !== 'whole') return [];
    const policies = [...(await this.promoter.editsOf(change)).keys()];
    const clusters = (await clustersSeenBy(this.db, caller)).filter((it) =>
      hasRightIn(caller, 'propose', it, policies),
    );
    if (!clusters.includes(change.cluster) || clusters.length < 2 || (await this.promoter.obstacleTo(change)))
      return [];
    const taken = (promotion?.steps ?? [])
      .filter(({ revertedBy, state }) => !revertedBy && state.outcome !== 'rejected' && state.outcome !== 'withdrawn')
      .map(({ cluster }) => cluster);
    const later = stagesFrom(await loadOrders(this.store), change.cluster).map(({ cluster }) => cluster);
    const closed = [change.cluster, promotion?.steps[0]?.cluster, ...taken];
    return [...new Set([...later, ...clusters])].filter((it) => clusters.includes(it) && !closed.includes(it));
  }

  private async source(caller: Actor, change: ChangeState): Promise<ChangePromotion['source']> {
    const source = change.promotedFrom && (await loadChange(this.store, change.promotedFrom.change));
    if (!source || !isParty(caller, source)) return undefined;
    const { id, cluster, proposal, mergedAs } = source;
    const scope = commonScope(scopeOf(caller, change.cluster), scopeOf(caller, cluster));
    const isWhole = [change, source].every((it) => it.proposal.edits.every(({ policy }) => seesPolicy(scope, policy)));
    const [here, there] = [await this.shown(change, scope, isWhole), await this.shown(source, scope, isWhole)];

    const own = proposal.edits.map(({ policy }) => policy).filter((policy) => seesPolicy(scope, policy));
    const later = await this.db.policyVersion.findMany({
      where: { cluster, policy: { in: own }, OR: [{ since: { gt: mergedAs } }, { until: { gt: mergedAs } }] },
      distinct: 'policy',
      select: { policy: true },
    });
    return {
      change: id,
      cluster,
      revertedBy: (await revertsOf(this.db, source)).find(({ outcome }) => outcome === 'merged')?.id,
      editedSince: later.map(({ policy }) => policy).sort(),
      comparison: here && there && compare(here, there),
    };
  }

  private async shown(change: ChangeState, scope: Scope, isWhole: boolean): Promise<Shown | undefined> {
    const { cluster, evaluation } = change;
    // The impact of a change in conflict is that of an overwrite, which is not what will merge.
    if (!evaluation?.report || evaluation.conflicts.length > 0) return undefined;
    const report = await this.reports.report(evaluation.report);
    if (report.findings.some(({ rule }) => rule === 'invalid-manifest')) return undefined;
    const { put, delete: deleted } = await this.reports.content(wholeContent(change));
    const from = { from: { cluster, revision: evaluation.revision }, edit: { put, delete: deleted } };
    return {
      impact: await this.reports.impact(report.impact.hash, scope, isWhole ? undefined : from),
      findings: discloseFindings(scope, report, isWhole),
    };
  }
}
