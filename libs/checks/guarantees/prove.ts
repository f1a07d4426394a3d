import { trace, type Example, type Model, type Topology, type Trace } from '#engine';
import { Flows } from '../flows/flows.ts';
import { countPairs } from '../flows/pairs.ts';
import { breachesOf, claimedSources, type Claim } from '../flows/prover.ts';
import type { CheckSettings } from '../settings.ts';
import { breachByAnyPod, isEmptyForAnyPod, NO_POD, UNPROVED } from './any-pod.ts';
import { claimOf } from './claim.ts';
import { splitCriteriaOfGuarantees, type OwnedGuarantee } from './guarantee.ts';
import { waysInAgainst } from './ways-in.ts';

export interface GuaranteeResult {
  readonly name: string;
  readonly tenant?: string;
  /** Only `holds` is a proof. `empty`: it speaks of no flow at all. */
  readonly status: 'holds' | 'broken' | 'uncertain' | 'empty';
  /** How many pairs of endpoints go against it, surely if it is `broken`, and else perhaps. */
  readonly pairs: number;
  /** Why it is `empty`, or could not be proved for any pod. */
  readonly reason?: string;
  /** Of one flow that goes against it. It names policies, so a tenant is shown it as any other trace. */
  readonly trace?: Trace;
  /** The Route or Service that lets outside addresses in. The trace is then of the leg that policy sees. */
  readonly via?: string;
  /** For `anyPod`: a flow of pods that could exist, where none of today's surely goes against it. */
  readonly example?: Example;
}

type Outcome = Omit<GuaranteeResult, 'name' | 'tenant'>;

/** Proves or refutes each guarantee over the whole matrix, and for any pod if it asks. */
export function checkGuarantees(
  coarse: Model,
  guarantees: readonly OwnedGuarantee[],
  settings?: CheckSettings,
): GuaranteeResult[] {
  const model = coarse.refinedFor(splitCriteriaOfGuarantees(guarantees));
  return guarantees.map((guarantee) => ({
    name: guarantee.name,
    ...(guarantee.tenant && { tenant: guarantee.tenant.name }),
    ...outcomeOf(model, guarantee, settings),
  }));
}

function outcomeOf(model: Model, guarantee: OwnedGuarantee, settings?: CheckSettings): Outcome {
  const claim = claimOf(model.topology, guarantee, settings);
  const reason = whyEmpty(model, guarantee, claim);
  if (reason) return { status: 'empty', pairs: 0, reason };
  const today = outcomeToday(model, guarantee, claim, settings);
  if (!guarantee.anyPod || today.status === 'broken') return today;

  const breach = breachByAnyPod(model.state, guarantee);
  if (breach === 'none') return today;
  if (breach === 'unproved') return { ...today, status: 'uncertain', reason: UNPROVED };
  const { doubt, allowedBy: _allowedBy, ...example } = breach;
  return { ...(doubt ? { ...today, status: 'uncertain' } : { status: 'broken', pairs: 0 }), example };
}

function outcomeToday(model: Model, guarantee: OwnedGuarantee, claim: Claim, settings?: CheckSettings): Outcome {
  const direct = breachesOf(model, guarantee.expect, claim);
  const waysIn = waysInAgainst(model, guarantee, claim, settings);
  const isBroken = !direct.sure.isEmpty || waysIn.some(({ sure }) => sure);
  const [flows, ways] = [isBroken ? direct.sure : direct.uncertain, waysIn.filter(({ sure }) => sure === isBroken)];
  const pairs = countPairs(Flows.union([flows, ...ways.map((way) => way.flows)]));
  if (pairs === 0) return { status: 'holds', pairs };
  const example = flows.example(model.topology, claim.touching);
  const shown = example ?? ways[0]!.leg;
  return {
    status: isBroken ? 'broken' : 'uncertain',
    pairs,
    ...(shown && { trace: trace(model, shown) }),
    ...(!example && { via: ways[0]!.via }),
  };
}

export function whyEmpty(model: Model, guarantee: OwnedGuarantee, claim: Claim): string | undefined {
  const today = whyEmptyToday(model.topology, guarantee, claim);
  if (!today || !guarantee.anyPod) return today;
  return isEmptyForAnyPod(model.state, guarantee) ? NO_POD : undefined;
}

function whyEmptyToday(topology: Topology, { differentIn }: OwnedGuarantee, claim: Claim): string | undefined {
  const { from, to, touching } = claim;
  if (from.isEmpty) return '`from` selects nothing';
  if (to.isEmpty) return '`to` selects nothing';
  if (!touching.intersects(from) && !touching.intersects(to)) return "neither end selects a workload of the tenant's";
  if (topology.list(to).some((destination) => !claimedSources(claim, destination).isEmpty)) return undefined;
  return differentIn
    ? `no two of its workloads are in namespaces with different values of \`${differentIn}\``
    : 'both ends select the same single workload';
}
