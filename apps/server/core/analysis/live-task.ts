import { type Caveat, type Caveated, trace, withCaveats } from '#analysis';
import type { GuaranteeResult } from '#checks';
import type { AtRevisionOrLive, Flow, Trace } from '#contracts';
import type { ConnectionQuery, Connections, RuleName } from '#engine';
import { endpointsNamed, endpointsOfNamespace, listsAny, query, summarize, trace as traceIn } from '#engine';
import { isNamespaceName } from '#manifests';
import { counted, effectOf } from '#wording';
import { narrowed } from '../access/disclosure.ts';
import type { Viewer } from '../access/model-view.ts';
import { type Bears, differencesInWords, differingPolicies, doubtsOf, inNamespaces, inScope } from '../live/caveats.ts';
import type { LiveRef } from '../live/live-state.ts';
import type { LiveModel, Models } from './pool/models.ts';
import { type Question, refusalFor, type RevisionTask, viewedBy, type ViewedRevision } from './revision-task.ts';
import { defineTask } from './task.ts';

export interface LiveRevision extends ViewedRevision {
  readonly live: LiveView;
}

/** How many changed connections are looked at to name the policies behind them. */
const SAMPLE = 50;
const VERDICTS = { allow: 'allowed', deny: 'denied', uncertain: 'uncertain' } as const;

/**
 * A revision task whose answer the live cluster can bear on. It is given the merged policies, or the live ones if its
 * query asks for those, and in either case says through `live` what else is known.
 */
export function defineLiveTask<Query extends AtRevisionOrLive, Answer>(
  module: string,
  read: (viewed: LiveRevision, query: Query, models: Models) => Answer | Promise<Answer>,
): RevisionTask<Query, Answer> {
  const task = defineTask(module, async ({ at, viewer, query: asked, live: ref }: Question<Query>, models) => {
    const merged = await models.at(at);
    const known = ref && { ref, ...(await models.live(merged, ref)) };
    const viewed = viewedBy(viewer, asked.live && known ? known.compiled : merged);
    try {
      return await read({ ...viewed, live: new LiveView(viewed, viewer, known) }, asked, models);
    } catch (error) {
      throw refusalFor(error);
    }
  });
  return { ...task, knowsLive: true };
}

/** What the live cluster adds to one caller's answer. Where no agent reports, that is nothing. */
class LiveView {
  constructor(
    private readonly asked: ViewedRevision,
    private readonly viewer: Viewer,
    private readonly known?: LiveModel & { readonly ref: LiveRef },
  ) {}

  /** The live policies, as the caller may see them. They may be the ones that were asked about. */
  get viewed(): ViewedRevision | undefined {
    return this.known && viewedBy(this.viewer, this.known.compiled);
  }

  /** Given if the answer goes by the merged policies, and the live ones differ. */
  private get other(): LiveModel | undefined {
    return this.known?.compiled === this.asked.compiled ? undefined : this.known;
  }

  trace(flow: Flow): Trace {
    const { state, view } = this.asked;
    const answer = trace(state, flow, view);
    if (!this.known) return answer;
    const ends = [answer.egress, answer.ingress].map(({ endpoint }) => endpoint.split('/', 1)[0]!);
    const doubts = this.doubts(inNamespaces(ends));
    if (!this.other) return added(answer, doubts);

    const { verdict, egress, ingress } = view.disclose(traceIn(this.other.compiled.model, flow));
    if (decisionOf(answer) === decisionOf({ verdict, egress, ingress })) return added(answer, doubts);
    const outcome = `${VERDICTS[verdict]}${verdict === answer.verdict ? ' too, by another rule' : ''}`;
    const caveat = this.differs(`In the live cluster this flow is ${outcome}`, this.rulesOn(flow));
    return added({ ...answer, live: { verdict, egress, ingress } }, [caveat, ...doubts]);
  }

  /** For an answer about the connections that `filter` takes in. */
  caveated<Answer extends object>(answer: Caveated<Answer>, filter: ConnectionQuery): Caveated<Answer> {
    const { scope } = this.viewer;
    const impact = this.other?.impact;
    const summary = impact && summarize(impact, SAMPLE, (all) => filtered(narrowed(scope, all), filter));
    if (!summary || !listsAny(summary)) return added(answer, this.doubts());
    const changed = [summary, summary.replicas!].flatMap(({ opened, closed }) => [...opened, ...closed]);
    const acting = changed.flatMap(({ before, after }) => [...before, ...after]);
    const caveat = this.differs(`The live cluster differs from this in a way that ${effectOf(summary)}`, acting);
    return added(answer, [caveat, ...this.doubts()]);
  }

  /** For a guarantee that fares otherwise on the live policies. */
  ofGuarantee(name: string, { status, pairs, trace: breach }: GuaranteeResult): Caveat {
    const outcome = status === 'holds' ? status : `is ${status}${pairs > 0 ? ` for ${counted(pairs, 'pair')}` : ''}`;
    return this.differs(`In the live cluster the guarantee ${name} ${outcome}`, breach ? this.rulesOn(breach) : []);
  }

  /** For an answer about policies, by default all that the caller has or is bound by. */
  ofPolicies(bears = inScope(this.viewer.scope)): Caveat[] {
    const differing = this.other ? differingPolicies(this.viewer.scope, this.other, bears) : [];
    return [...differing, ...this.doubts(bears)];
  }

  doubts(bears: Bears = inScope(this.viewer.scope)): Caveat[] {
    return this.known ? doubtsOf(this.viewer.scope, this.known.ref, this.known, bears) : [];
  }

  /** All that act on a flow, as merged or live. */
  private rulesOn(flow: Flow): RuleName[] {
    const traces = [this.asked, this.other!.compiled].map(({ model }) => traceIn(model, flow));
    const steps = traces.flatMap(({ egress, ingress }) => [...egress.tiers, ...ingress.tiers]);
    return steps.flatMap((step) => [step, ...(step.candidates ?? [])]);
  }

  private differs(what: string, acting: readonly RuleName[]): Caveat {
    const named = new Set(acting.map(({ policy }) => policy));
    const causes = this.other!.differences.filter(({ policy }) => named.has(policy));
    const why = causes.length > 0 ? `: ${differencesInWords(this.viewer.scope, causes)}` : '';
    return { code: 'live-differs', message: `${what}${why}.` };
  }
}

function added<Answer extends object>(answer: Caveated<Answer>, caveats: readonly Caveat[]): Caveated<Answer> {
  return withCaveats(answer, [...caveats, ...(answer.caveats ?? [])]);
}

/** The names have passed the caller's view already. A tenant may own a namespace that the inventory lacks. */
function filtered(connections: Connections, filter: ConnectionQuery): Connections {
  const { topology } = connections;
  return query(connections, filter, (name) =>
    isNamespaceName(name) ? endpointsOfNamespace(topology, name) : endpointsNamed(topology, name),
  );
}

function decisionOf({ verdict, egress, ingress }: NonNullable<Trace['live']>): string {
  return [verdict, ...[egress, ingress].flatMap((side) => [side.verdict, side.decidedBy, side.policy])].join();
}
