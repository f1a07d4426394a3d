import { withCaveats } from '#analysis';
import { declaringNamespace, exampleWithin, type GuaranteeResult } from '#checks';
import type { GuaranteeQuery, GuaranteeStatus, Trace } from '#contracts';
import { isNamed, Refusal, seesNamespace, underPresentNames } from '#domain';
import { UnknownEndpoint } from '#engine';
import type { ModelView } from '../../core/access/view.ts';
import { defineLiveTask } from '../../core/analysis/live-task.ts';
import { containing, slice, type Sliced, type ViewedRevision } from '../../core/analysis/revision-task.ts';
import { guaranteesOf, type WithTenants } from '../../core/analysis/check-results.ts';
import { guaranteeInWords } from '../../core/clusters/guarantee-words.ts';

type Query = Sliced<GuaranteeQuery & WithTenants>;
type Outcome = NonNullable<GuaranteeStatus['live']>;

const WORST_FIRST = ['broken', 'uncertain', 'empty', 'holds'];

export default defineLiveTask(import.meta.url, (viewed, query: Query): GuaranteeStatus[] => {
  const live = viewed.live.viewed ?? viewed;
  const [asked, onLive] = [resultsOf(viewed, query), resultsOf(live, query)];
  const guarantees = underPresentNames(viewed.guarantees, viewed.revision, query.tenants);
  const both = asked.map((result, i) => [result, onLive[i]!] as const);
  if (query.worstFirst) both.sort((a, b) => rankOf(a) - rankOf(b));
  return slice(both, query).map(([result, other]) => {
    const { name, tenant, status, pairs } = result;
    const { guarantee } = guarantees.find((stated) => isNamed(stated, tenant, name))!;
    const differs = other.status !== status || other.pairs !== pairs;
    const answer = {
      name,
      tenant,
      guarantee,
      words: guaranteeInWords(guarantee),
      ...outcomeOf(viewed, result, query),
      live: differs ? outcomeOf(live, other, query) : undefined,
    };
    const caveats = differs ? [viewed.live.ofGuarantee(name, other)] : [];
    return withCaveats(answer, [...caveats, ...viewed.live.doubts()]);
  });
});

function resultsOf(viewed: ViewedRevision, query: Query): GuaranteeResult[] {
  const matches = containing(query.search);
  return guaranteesOf(viewed, query.tenants)
    .filter(({ name, tenant }) => name === (query.name ?? name) && tenant === (query.tenant ?? tenant))
    .filter(({ tenant }) => !query.clusterWide || tenant === undefined)
    .filter(({ name, tenant = '' }) => matches(name) || matches(tenant));
}

function rankOf(results: readonly GuaranteeResult[]): number {
  return Math.min(...results.map(({ status }) => WORST_FIRST.indexOf(status)));
}

function outcomeOf({ view }: ViewedRevision, result: GuaranteeResult, { tenants }: Query): Outcome {
  const { status, pairs, reason, trace, example, via } = result;
  const own = tenants.find(({ name }) => name === result.tenant)?.namespaces ?? [];
  return {
    status,
    pairs,
    reason,
    via: via && seesNamespace(view.scope, declaringNamespace(via)!) ? via : undefined,
    trace: trace && retrace(view, trace),
    example: example && view.reader ? exampleWithin(example, own) : example,
  };
}

/** A denied flow may end at an endpoint that is hidden from the caller. The caller then gets no example. */
function retrace(view: ModelView, breach: Trace): Trace | undefined {
  try {
    return view.trace(breach);
  } catch (error) {
    if (error instanceof UnknownEndpoint || error instanceof Refusal) return undefined;
    throw error;
  }
}
