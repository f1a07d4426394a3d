import {
  type AdminNetworkPolicy,
  type AdminPolicy,
  type AdminPort,
  type AdminRule,
  type BaselineAdminNetworkPolicy,
  type ClusterNetworkPolicy,
  type ClusterProtocol,
  type ClusterRule,
  policyId,
} from '../policy.ts';
import { LIST_LIMITS, MAX_PRIORITY } from '../validation/admin-policy.ts';
import { type Draft, takeName } from './conversion.ts';

type Source = AdminNetworkPolicy | BaselineAdminNetworkPolicy;

const LIMIT = LIST_LIMITS.ClusterNetworkPolicy;

export function toClusterPolicies(policies: readonly AdminPolicy[]): Draft {
  const draft: Draft = { converted: [], notes: [], refusals: [] };
  const sources = policies.filter((policy) => policy.kind !== 'ClusterNetworkPolicy');
  const written = new Set(policies.map(({ metadata }) => metadata.name));
  const taken = new Set(policies.flatMap((it) => (it.kind === 'ClusterNetworkPolicy' ? it.metadata.name : [])));

  for (const source of sources) {
    const id = policyId(source);
    const note = (message: string): number => draft.notes.push({ policy: id, message });
    const { name, ...rest } = source.metadata;
    const [ingress, egress] = [source.spec.ingress ?? [], source.spec.egress ?? []];
    const parts = {
      ingress: chunks(ingress.flatMap((rule) => toClusterRules(rule, 'from'))),
      egress: chunks(egress.flatMap((rule) => toClusterRules(rule, 'to'))),
    };
    const count = Math.max(parts.ingress.length, parts.egress.length, 1);
    const place = placeFor(source, count, policies);
    if (!place) {
      const message =
        count > 1
          ? `At ${LIMIT} rules each it needs ${count} policies in a row, and there are not that many free priorities for it.`
          : `It comes after every baseline ClusterNetworkPolicy, and one of those has the last priority.`;
      draft.refusals.push({ policy: id, message, remedy: 'Move the neighbouring priorities apart first.' });
      continue;
    }

    const names = Array.from({ length: count }, (_, i) =>
      // A name that had to be made up must not be one that a later policy has a right to.
      i === 0 && !taken.has(name) ? name : takeName(written, name, i === 0 ? place.tier.toLowerCase() : 'part'),
    );
    taken.add(name);
    for (const [i, partName] of names.entries()) {
      const { subject } = source.spec;
      const spec = {
        ...place,
        priority: place.priority + i,
        subject,
        ingress: parts.ingress[i],
        egress: parts.egress[i],
      };
      const policy: ClusterNetworkPolicy = {
        apiVersion: 'policy.networking.k8s.io/v1alpha2',
        kind: 'ClusterNetworkPolicy',
        metadata: { name: partName, ...rest },
        spec,
      };
      draft.converted.push({ source: id, policy });
    }

    if (names[0] !== name) note(`It is named ${names[0]}, since another policy has the name ${name}.`);
    if (parts.ingress.flat().length + parts.egress.flat().length > ingress.length + egress.length) {
      note(`Rules with more than ${LIMIT} peers or ports are split into several.`);
    }
    if (count > 1) {
      note(`At ${LIMIT} rules each it becomes ${names.join(', ')}, with priorities from ${place.priority} up.`);
    }
  }
  return draft;
}

/** The tier, and the first of `count` priorities in a row that keep the policy's place among the others. */
function placeFor(
  source: Source,
  count: number,
  all: readonly AdminPolicy[],
): Pick<ClusterNetworkPolicy['spec'], 'tier' | 'priority'> | undefined {
  const tier = source.kind === 'AdminNetworkPolicy' ? 'Admin' : 'Baseline';
  const others = all.flatMap((other) => {
    if (other === source || other.kind === 'BaselineAdminNetworkPolicy') return [];
    return (other.kind === 'AdminNetworkPolicy' ? 'Admin' : other.spec.tier) === tier ? other.spec.priority : [];
  });
  // The baseline goes last, and where it can, leaves room on both sides for more.
  const priority =
    source.kind === 'AdminNetworkPolicy'
      ? source.spec.priority
      : Math.max(MAX_PRIORITY / 2, ...others.map((other) => other + 1));
  const last = priority + count - 1;
  const isCrowded = count > 1 && others.some((other) => other >= priority && other <= last);
  return isCrowded || last > MAX_PRIORITY ? undefined : { tier, priority };
}

/** Peers are ORed and so are ports, so neighbouring rules with one action can share them out. */
function toClusterRules({ name, action, ports, ...peers }: AdminRule, side: 'from' | 'to'): ClusterRule[] {
  const protocolLists = ports ? chunks(ports.map(toProtocol)) : [undefined];
  return chunks(peers[side] ?? []).flatMap((some) =>
    protocolLists.map((protocols) => ({
      name,
      action: action === 'Allow' ? 'Accept' : action,
      [side]: some,
      protocols,
    })),
  );
}

export function toProtocol(port: AdminPort): ClusterProtocol {
  if ('namedPort' in port) return { destinationNamedPort: port.namedPort };
  const { protocol, start, end } =
    'portRange' in port
      ? port.portRange
      : { ...port.portNumber, start: port.portNumber.port, end: port.portNumber.port };
  const destinationPort = start === end ? { number: start } : { range: { start, end } };
  return { [protocol.toLowerCase()]: { destinationPort } } as unknown as ClusterProtocol;
}

function chunks<T>(items: readonly T[]): T[][] {
  return Array.from({ length: Math.ceil(items.length / LIMIT) }, (_, i) => items.slice(i * LIMIT, (i + 1) * LIMIT));
}
