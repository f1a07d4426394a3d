// What the checks are given when a tenant is to read their findings. A finding's mere presence can tell a secret, so
// nothing is taken out of it afterwards that a check could have been kept from seeing.
import { Bitset, narrowModel, setOf, trace } from '#engine/internal';
import type { EndpointSet, Flow, Tenancy } from '#engine/internal';
import type { Check, CheckInput, Description, Extent, FindingDraft } from './check.ts';
import type { Finding } from './finding.ts';
import { Flows } from './flows/flows.ts';
import { endpointsOfLifeline, lifelinesOf } from './lifelines.ts';
import { namespaceOf } from './written.ts';

/** A tenant, or a member of several. */
export interface Reader extends Tenancy {
  readonly tenants: readonly string[];
}

/** What each check finds in an input: for a reader, in the part of it that the check declares. */
export function finderFor(input: CheckInput, reader?: Reader): (check: Check) => FindingDraft[] {
  if (!reader) return (check) => [...check.find(input)];
  const own = input.model.topology.inNamespaces(reader.namespaces);
  const connections = ownConnections(input, reader, own);
  let policies: CheckInput | undefined;
  return (check) => {
    if (!check.tenantsSee) return [];
    const given =
      check.tenantsSee === 'connections'
        ? connections
        : (policies ??= ownPolicies(connections, reader, input.adminTiers));
    return [...check.find(given)].flatMap((draft) => {
      const flows = draft.flows && touching(own, draft.flows);
      if (flows?.isEmpty && !draft.facts) return [];
      const describe = (extent: Extent): Description => {
        const { example, ...rest } = draft.describe(extent);
        return example && mayName(connections, own, example, check) ? { ...rest, example } : rest;
      };
      return { ...draft, flows, describe };
    });
  };
}

/** A flow that a rule matches need not connect, and then its far end may be one whose name the reader may not know. */
function mayName(input: CheckInput, own: EndpointSet, flow: Flow, { tenantsSee }: Check): boolean {
  const { model, settings, change } = input;
  const { topology, inventory, profile } = model;
  const lifelines = lifelinesOf(inventory, profile, settings).map((it) => endpointsOfLifeline(topology, it));
  const ends = [flow.from, flow.to].flatMap((end) => topology.find(end) ?? []);
  if (Bitset.union([own, ...lifelines]).covers(setOf(ends))) return true;
  const sides = [model, ...(change?.policiesOnly ? [change.impact.before] : [])];
  return tenantsSee === 'connections' && sides.some((side) => trace(side, flow).verdict !== 'deny');
}

/** The whole model, so that every verdict is true, with the questions that the reader may put to it. */
function ownConnections(input: CheckInput, reader: Reader, own: EndpointSet): CheckInput {
  const isOwn = (policy: string | undefined): boolean => isIn(reader.namespaces, policy);
  // Whoever edits learns which promises that breaks, since it holds up their change.
  const isEditor = input.change?.policiesOnly && [...input.change.edited].some(isOwn);
  return {
    ...input,
    reader,
    policies: input.policies.filter(({ id }) => isOwn(id)),
    faults: input.faults.filter(({ policy }) => isOwn(policy)),
    subjects: { egress: input.subjects.egress.and(own), ingress: input.subjects.ingress.and(own) },
    adminTiers: false,
    guarantees: input.guarantees.flatMap((guarantee) => {
      const { tenant } = guarantee;
      if (tenant && reader.tenants.includes(tenant.name)) return guarantee;
      return isEditor ? { ...guarantee, anonymous: tenant !== undefined } : [];
    }),
  };
}

/** A model that has no label from beyond the reader's namespaces, and no other tenant's policy. */
function ownPolicies(input: CheckInput, reader: Reader, adminTiers: boolean): CheckInput {
  const { model: whole, settings } = input;
  const lifelines = lifelinesOf(whole.inventory, whole.profile, settings).flatMap((it) =>
    'pods' in it ? it.pods : [],
  );
  const own = adminTiers ? whole.policies.filter(({ id }) => isIn(reader.namespaces, id)) : input.policies;
  const model = narrowModel(whole, reader, own, lifelines);
  return { ...input, model, policies: own.map(({ id }) => model.policy(id)!), guarantees: [] };
}

function touching(own: EndpointSet, { blocks }: Flows): Flows {
  return new Flows(
    blocks.flatMap(({ sources, destinations, ports }) => [
      { sources: sources.and(own), destinations, ports },
      { sources: sources.minus(own), destinations: destinations.and(own), ports },
    ]),
  );
}

/** Whether a finding is about nothing but these namespaces. */
export function isOwnFinding({ namespaces }: Finding, own: ReadonlySet<string>): boolean {
  return namespaces.length > 0 && namespaces.every((namespace) => own.has(namespace));
}

export function isIn(namespaces: ReadonlySet<string>, policy: string | undefined): boolean {
  const namespace = namespaceOf(policy);
  return namespace !== undefined && namespaces.has(namespace);
}
