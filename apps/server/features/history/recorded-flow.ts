import type { Flow } from '#contracts';
import { Directory, type Model, serviceNamed, type Target, trace, type Trace, UnknownEndpoint } from '#engine';
import type { Compiled, Models } from '../../core/analysis/pool/models.ts';

/**
 * The flow in names that the revisions know: a pod that has started since the last one stands for its workload. Nothing
 * if its verdict comes of pods having moved, which no revision did.
 */
export async function recordedFlow(now: Compiled, flow: Flow, models: Models): Promise<Flow | undefined> {
  if (!now.placement) return flow;
  const { model } = await models.at({ cluster: now.cluster, revision: now.revision });
  const from = recordedName(now.model, model, flow.from);
  const to = serviceNamed(now.model.inventory, flow.to, flow) ? flow.to : recordedName(now.model, model, flow.to);
  if (from === undefined || to === undefined) return undefined;
  const recorded = { ...flow, from, to };
  return traceIfPresent(model, recorded)?.verdict === trace(now.model, flow).verdict ? recorded : undefined;
}

export function traceIfPresent(model: Model, flow: Flow): Trace | undefined {
  return ifPresent(() => trace(model, flow));
}

/** Nothing for an address that a pod had on record, and none has now. */
function recordedName(now: Model, recorded: Model, name: string): string | undefined {
  const [is = [], was = []] = [now, recorded].map(({ topology }) =>
    ifPresent(() => Directory.of(topology).resolve(name)),
  );
  const idsOf = (targets: readonly Target[]): string =>
    targets
      .map(({ endpoint }) => endpoint.id)
      .sort()
      .join();
  const podsOf = (targets: readonly Target[]): string => targets.map(({ pod }) => pod?.name).join();
  if (idsOf(is) === idsOf(was) && (is.length > 1 || podsOf(is) === podsOf(was))) return name;
  const lasting = new Set(is.map(({ endpoint }) => (endpoint.type === 'workload' ? endpoint.workload : endpoint.id)));
  return lasting.size === 1 && is[0]!.endpoint.type !== 'range' ? [...lasting][0] : undefined;
}

function ifPresent<Found>(find: () => Found): Found | undefined {
  try {
    return find();
  } catch (error) {
    if (error instanceof UnknownEndpoint) return undefined;
    throw error;
  }
}
