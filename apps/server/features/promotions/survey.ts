import { Injectable } from '@nestjs/common';
import type { Delivery } from '#contracts';
import type {
  Actor,
  ChangeState,
  Circumstances,
  PromotionOrder,
  PromotionState,
  Scope,
  Stage,
  Step,
  Traveller,
  Uptake,
} from '#domain';
import { aheadOf, isActive, promotionIdOf, reviewOf, scopeOf, stagesFrom, stepIn } from '#domain';
import { groupBy } from '#engine';
import { Database, EventStore } from '#event-store';
import { discloseFindings } from '../../core/access/disclosure.ts';
import { viewOf } from '../../core/access/involvement.ts';
import { Reports } from '../../core/analysis/reports.ts';
import { loadOrders } from '../../core/promotions/orders.ts';
import { Revisions } from '../../core/revisions/revisions.ts';
import { Projector } from '../../platform/index.ts';
import { stateOf } from '../changes/changes.projection.ts';
import { deliveryOf } from '../changes/queries/delivery.ts';
import { Enforcements } from '../enforcement/enforcements.ts';
import { exportsOf, heldBackOf } from '../exports/delivery.ts';
import { travellerIn } from './promotions.projection.ts';

export interface SurveyedStep extends Step {
  readonly state: ChangeState;
  /** Absent, like `uptake`, if the cluster has been deleted. */
  readonly delivery?: Delivery;
  readonly uptake?: Uptake;
  /** What blocks its change, as far as the reader may know. */
  readonly error?: string;
}

export interface Surveyed extends Traveller {
  readonly steps: readonly SurveyedStep[];
  readonly orders: readonly PromotionOrder[];
  /** Absent if it has only been promoted by hand. */
  readonly circumstances?: Circumstances;
  /** The change that it waits behind, in the cluster that it is at. */
  readonly ahead?: ChangeState;
}

type Placed = Step & { readonly state: ChangeState };

/** Finds out how promotions stand, with a few queries for each cluster however many they are. */
@Injectable()
export class Survey {
  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly projector: Projector,
    private readonly revisions: Revisions,
    private readonly reports: Reports,
    private readonly enforcements: Enforcements,
  ) {}

  async active(): Promise<Traveller[]> {
    return (await this.db.promotion.findMany({ where: { active: true }, orderBy: { id: 'asc' } })).map(travellerIn);
  }

  async find(id: number): Promise<Traveller | undefined> {
    const row = await this.db.promotion.findUnique({ where: { id } });
    return row ? travellerIn(row) : undefined;
  }

  /** For a decision on a promotion that has just been loaded from the log. */
  async one(id: number, state: PromotionState): Promise<Surveyed> {
    // Read tables from before its merge would show the policies' earlier forms as enforced.
    await this.projector.caughtUp();
    const [surveyed] = await this.of([{ ...(await this.find(id))!, state }]);
    return surveyed!;
  }

  /** The words of each step are narrowed to the `reader`. A job has none. */
  async of(travellers: readonly Traveller[], reader?: Actor): Promise<Surveyed[]> {
    if (travellers.length === 0) return [];
    const [orders, active] = [await loadOrders(this.store), await this.active()];
    const aheads = travellers.map((traveller) => {
      const { at = '' } = traveller.state;
      const next = stagesFrom(orders, at)[1];
      const other = next && isActive(traveller.state) && aheadOf(traveller, [at, next.cluster], active);
      return other ? { id: other.id, change: stepIn(other.state, at)?.change ?? other.id } : undefined;
    });
    const steps = travellers.flatMap(({ state }) => state.steps);
    const changes = await this.changes([...steps, ...aheads].flatMap((it) => it?.change ?? []));

    const surveyed = new Map<Step, SurveyedStep>();
    for (const [cluster, here] of groupBy(steps, (step) => step.cluster)) {
      const placed = here.map((step) => ({ ...step, state: changes.get(step.change)! }));
      const found = await this.inCluster(
        cluster,
        placed,
        stagesFrom(orders, cluster),
        reader ? scopeOf(reader, cluster) : { everything: true },
      );
      for (const [index, step] of here.entries())
        surveyed.set(step, {
          ...found[index]!,
          error: reader && (await this.firstError(placed[index]!.state, reader)),
        });
    }

    const all: Surveyed[] = [];
    for (const [index, traveller] of travellers.entries()) {
      const own = traveller.state.steps.map((step) => surveyed.get(step)!);
      const current = own.find(({ cluster }) => cluster === traveller.state.at);
      const ahead = aheads[index];
      const circumstances = current && {
        orders,
        change: current.state,
        uptake: current.uptake,
        behind: ahead?.id,
        original: (await this.originalOf(own[0]!.state))?.state,
        now: new Date(),
      };
      all.push({ ...traveller, steps: own, orders, circumstances, ahead: ahead && changes.get(ahead.change) });
    }
    return all;
  }

  private async firstError(change: ChangeState, reader: Actor): Promise<string | undefined> {
    const { cluster, evaluation, waivers } = change;
    if (reviewOf(change) !== 'blocked' || !evaluation?.report) return undefined;
    const report = await this.reports.report(evaluation.report);
    return discloseFindings(scopeOf(reader, cluster), report, viewOf(reader, change) === 'whole').find(
      ({ severity, fingerprint }) => severity === 'error' && !waivers.some((it) => it.fingerprint === fingerprint),
    )?.message;
  }

  private async originalOf({ reverts }: ChangeState): Promise<Traveller | undefined> {
    if (reverts === undefined) return undefined;
    const original = (await this.changes([reverts])).get(reverts)!;
    // Reverting a revert brings an edit back, which then goes the whole way.
    return original.reverts === undefined ? this.find(promotionIdOf(original)) : undefined;
  }

  private async changes(ids: readonly number[]): Promise<Map<number, ChangeState>> {
    const rows = await this.db.lookUp<{
      id: number;
      state: string;
    }>`SELECT id, state FROM changes WHERE id = ANY(${ids})`;
    return new Map(rows.map((row) => [row.id, stateOf(row)]));
  }

  private async inCluster(
    cluster: string,
    steps: readonly Placed[],
    stages: readonly Stage[],
    scope: Scope,
  ): Promise<SurveyedStep[]> {
    const { revision, deletedAt, changesAfter } = await this.revisions.onRecord(cluster);
    if (deletedAt) return [...steps];
    const head = await this.revisions.facts({ cluster, revision });
    const arrived = steps.filter((step) => step.arrived);
    const merged = arrived.flatMap(({ state, inPlace }) => (inPlace ? [] : state));
    const exports = await exportsOf(this.db, cluster, merged, scope);
    // The policies count as they are merged now. Otherwise a later edit would supersede this one, and leave it waiting.
    const asNow = arrived.map(({ state }) => ({ ...state, mergedAs: Number.MAX_SAFE_INTEGER }));
    const enforcements = await this.enforcements.of(head, asNow, scope);

    return steps.map((step) => {
      const { change, state, inPlace } = step;
      if (!inPlace && change <= changesAfter) return step;
      if (!step.arrived) return { ...step, uptake: 'on-its-way' };
      const delivery = deliveryOf(exports.get(change), enforcements.get(change), heldBackOf(state, head, scope));
      // Nothing follows a cluster that is last or in no order, so there it is no risk to do without an agent.
      const withoutAgent = stages[0]?.withoutAgent ?? (stages.length < 2 && !delivery.enforcement);
      return { ...step, delivery, uptake: uptakeOf(delivery, withoutAgent) };
    });
  }
}

function uptakeOf({ state, heldBack, export: exported, enforcement }: Delivery, withoutAgent: boolean): Uptake {
  if (state === 'failed' || state === 'drifted') return state;
  if (heldBack) return 'on-its-way';
  if (withoutAgent) return !exported || exported.state === 'exported' ? 'in-force' : 'on-its-way';
  // The deletion of a policy that the cluster never had leaves the agent nothing to report on.
  const isMoot = enforcement?.policies.length === 0 && !enforcement.stale;
  return state === 'enforced' || state === 'present' || isMoot ? 'in-force' : 'on-its-way';
}
