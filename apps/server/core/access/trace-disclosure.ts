import type { Scope } from '#domain';
import type { Path, RuleName, Side, Step, Trace } from '#engine';
import { discloseRule, distinct, seesPolicy } from './disclosure.ts';

const HIDDEN_DOUBT = 'it hangs on a rule outside your namespaces, and an admin or a reviewer can see why';
const HIDDEN_SERVICE = 'the inventory has nothing behind the Service on this port';

/** An end that may not be named keeps the name by which the caller asked for it, such as an address or a Service. */
export function discloseTrace(
  scope: Scope,
  trace: Trace,
  mayName: (id: string) => boolean,
  ownsService: boolean,
): Trace {
  if (trace.family === undefined) return trace.verdict === 'uncertain' && !ownsService ? withoutAlias(trace) : trace;

  const disclosePath = (path: Pick<Path, 'egress' | 'ingress'>): Omit<Path, 'family' | 'targetPort' | 'verdict'> => {
    const source = mayName(path.egress.endpoint) ? path.egress.endpoint : trace.from;
    const destination = mayName(path.ingress.endpoint) ? path.ingress.endpoint : trace.to;
    const [egress, ingress] = [
      discloseSide(scope, path.egress, source),
      discloseSide(scope, path.ingress, destination),
    ];
    return { source, destination, egress, ingress };
  };
  const shown = disclosePath(trace);
  const renamed = shown.source !== trace.source || shown.destination !== trace.destination;
  const quoted = (['egress', 'ingress'] as const).find((side) => trace.reason && trace[side].reason === trace.reason);
  return {
    ...trace,
    ...shown,
    reason: quoted ? shown[quoted].reason : trace.reason,
    notes: renamed ? [] : trace.notes,
    paths: trace.paths && distinct(trace.paths.map((path) => ({ ...path, ...disclosePath(path) }))),
  };
}

/** The full reason would reveal the external name behind another tenant's Service. */
function withoutAlias(trace: Trace): Trace {
  const reason = HIDDEN_SERVICE;
  return { ...trace, reason, egress: { ...trace.egress, reason }, ingress: { ...trace.ingress, reason } };
}

function discloseSide(scope: Scope, side: Side, endpoint: string): Side {
  // A doubt can quote its rule, as with a domain name.
  const acting = side.tiers.flatMap((step): readonly RuleName[] => step.candidates ?? [step]);
  const isHidden = side.decidedBy !== 'exempt' && acting.some(({ policy }) => policy && !seesPolicy(scope, policy));
  return {
    ...discloseRule(scope, side),
    endpoint,
    tiers: side.tiers.map((step) => discloseStep(scope, step)),
    reason: side.reason && isHidden ? HIDDEN_DOUBT : side.reason,
    departures: side.departures.filter(({ policy }) => seesPolicy(scope, policy)),
  };
}

function discloseStep(scope: Scope, step: Step): Step {
  const candidates = distinct(step.candidates?.map((candidate) => discloseRule(scope, candidate)) ?? []);
  const worthListing = candidates.length > 1 || step.outcome === 'uncertain';
  return { ...discloseRule(scope, step), candidates: worthListing ? candidates : undefined };
}
