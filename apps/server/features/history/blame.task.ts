import type { AtRevision, Flow, Trace } from '#contracts';
import { Directory, backendsOf, type Model, serviceNamed, trace } from '#engine';
import { viewOfModel } from '../../core/access/model-view.ts';
import type { ModelView } from '../../core/access/view.ts';
import { defineLiveTask } from '../../core/analysis/live-task.ts';
import type { RevisionRef } from '../../core/revisions/revisions.ts';
import { recordedFlow, traceIfPresent } from './recorded-flow.ts';

/** A revision that may have changed verdicts. A merge of NetworkPolicies alone says in which namespaces. */
export interface Suspect {
  readonly revision: number;
  readonly namespaces?: readonly string[];
}

interface Search extends Flow, AtRevision {
  /** Newest first, from the revision that is asked about. */
  readonly suspects: readonly Suspect[];
  /** Given when going on with a search that began where pods have moved. The flow is in the names that they have there. */
  readonly began?: RevisionRef;
}

interface Found {
  readonly trace: Trace;
  readonly flip?: { readonly revision: number; readonly before?: Trace; readonly after: Trace };
  /** Without a flip: the verdict is the same back to this revision. */
  readonly sameSince: number;
  readonly podsMoved?: true;
}

/** After this it gives the thread back, and says how far it came. */
const TIME_SLICE_MS = 2000;

// A verdict can flip any number of times, so a bisection could land on any of the flips. This walks back instead, and
// saves its time by skipping what cannot matter.
export default defineLiveTask(import.meta.url, async (viewed, search: Search, models): Promise<Found> => {
  const { cluster, viewer } = viewed;
  const { from, to, protocol, port, suspects } = search;
  const asked = { from, to, protocol, port };
  const viewOf = (model: Model): ModelView => viewOfModel(model, viewer, viewed.settings.checks);
  // Under the caller's own names, since a tenant may not learn whose pod has an address.
  const disclosed = (model: Model, whole: Trace): Trace => viewOf(model).disclose({ ...whole, from, to });

  const began = search.began && (await models.at(search.began));
  // It also refuses a flow that the caller may not ask about.
  const first = began ? viewOf(began.model).trace(asked) : viewed.live.trace(asked);
  const flow = await recordedFlow(began ?? viewed, asked, models);
  if (!flow) return { trace: first, sameSince: viewed.revision, podsMoved: true };
  const now = began ? disclosed(viewed.model, trace(viewed.model, flow)) : first;
  const deadline = performance.now() + TIME_SLICE_MS;

  let ends = namespacesAtEnds(viewed.model, flow);
  let sameSince = viewed.revision;
  for (const { revision, namespaces } of suspects) {
    if (!namespaces || namespaces.some((namespace) => ends.has(namespace))) {
      const { model } = await models.at({ cluster, revision: revision - 1 });
      const before = traceIfPresent(model, flow);
      if (before?.verdict !== now.verdict) {
        const { model: next } = await models.at({ cluster, revision });
        const after = disclosed(next, trace(next, flow));
        return {
          trace: now,
          sameSince: revision,
          flip: { revision, before: before && disclosed(model, before), after },
        };
      }
      // An address or a Service may have stood for other pods back then.
      ends = namespacesAtEnds(model, flow);
    }
    sameSince = revision - 1;
    if (performance.now() > deadline) break;
  }
  return { trace: now, sameSince };
});

/** A NetworkPolicy acts only on the pods of its own namespace, so no other's can decide the flow. */
function namespacesAtEnds({ inventory, topology }: Model, flow: Flow): Set<string> {
  const directory = Directory.of(topology);
  const service = serviceNamed(inventory, flow.to, flow);
  const targets = [
    ...directory.resolve(flow.from),
    ...(service ? backendsOf(topology, service, flow) : directory.resolve(flow.to)),
  ];
  return new Set(targets.flatMap(({ endpoint }) => (endpoint.type === 'workload' ? endpoint.namespace : [])));
}
