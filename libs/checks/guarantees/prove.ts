import { trace, type Model, type Topology, type Trace } from '#engine';
import { countPairs } from '../flows/pairs.ts';
import { breachesOf, claimedSources, claimOf, type Claim } from './breaches.ts';
import { splitCriteriaOfGuarantees, type OwnedGuarantee } from './guarantee.ts';

export interface GuaranteeResult {
  readonly name: string;
  readonly tenant?: string;
  /** Only `holds` is a proof. `empty`: it speaks of no flow at all. */
  readonly status: 'holds' | 'broken' | 'uncertain' | 'empty';
  /** How many pairs of endpoints go against it, surely if it is `broken`, and else perhaps. */
  readonly pairs: number;
  /** Why it is `empty`. */
  readonly reason?: string;
  /** Of one flow that goes against it. It names policies, so a tenant is shown it as any other trace. */
  readonly trace?: Trace;
}

/** Proves or refutes each guarantee over the whole matrix. */
export function checkGuarantees(coarse: Model, guarantees: readonly OwnedGuarantee[]): GuaranteeResult[] {
  const model = coarse.refinedFor(splitCriteriaOfGuarantees(guarantees));
  return guarantees.map((guarantee): GuaranteeResult => {
    const identity = { name: guarantee.name, ...(guarantee.tenant && { tenant: guarantee.tenant.name }) };
    const claim = claimOf(model.topology, guarantee);
    const reason = whyEmpty(model.topology, claim);
    if (reason) return { ...identity, status: 'empty', pairs: 0, reason };

    const { sure, uncertain } = breachesOf(model, guarantee.expect, claim);
    const flows = sure.isEmpty ? uncertain : sure;
    const example = flows.example(model.topology, claim.touching);
    if (!example) return { ...identity, status: 'holds', pairs: 0 };
    const status = sure.isEmpty ? 'uncertain' : 'broken';
    return { ...identity, status, pairs: countPairs(flows), trace: trace(model, example) };
  });
}

export function whyEmpty(topology: Topology, claim: Claim): string | undefined {
  const { from, to, touching } = claim;
  if (from.isEmpty) return '`from` selects nothing';
  if (to.isEmpty) return '`to` selects nothing';
  if (!touching.intersects(from) && !touching.intersects(to)) return "neither end selects a workload of the tenant's";
  const alone = to.size === 1 && claimedSources(claim, topology.at(to.first!)!).isEmpty;
  return alone ? 'both ends select the same single workload' : undefined;
}
