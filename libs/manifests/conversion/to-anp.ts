import {
  type AdminPolicy,
  type AdminPort,
  type AdminRule,
  type BaselineAdminNetworkPolicy,
  type ClusterNetworkPolicy,
  type ClusterProtocol,
  type ClusterProtocolPorts,
  type ClusterRule,
  policyId,
  type Protocol,
} from '../policy.ts';
import { type Draft, takeName } from './conversion.ts';

const API_VERSION = 'policy.networking.k8s.io/v1alpha1';

export function toAdminNetworkPolicies(policies: readonly AdminPolicy[]): Draft {
  const draft: Draft = { converted: [], notes: [], refusals: [] };
  const sources = policies.filter((policy) => policy.kind === 'ClusterNetworkPolicy');
  const written = new Set(policies.map(({ metadata }) => metadata.name));
  const taken = new Set(policies.flatMap((it) => (it.kind === 'AdminNetworkPolicy' ? it.metadata.name : [])));

  for (const source of sources.filter(({ spec }) => spec.tier === 'Admin')) {
    const { metadata, spec } = source;
    const name = taken.has(metadata.name) ? takeName(written, metadata.name, 'converted') : metadata.name;
    if (name !== metadata.name) {
      const message = `It is named ${name}, since another policy has the name ${metadata.name}.`;
      draft.notes.push({ policy: policyId(source), message });
    }
    const { priority, subject, ingress, egress } = spec;
    draft.converted.push({
      source: policyId(source),
      policy: {
        apiVersion: API_VERSION,
        kind: 'AdminNetworkPolicy',
        metadata: { ...metadata, name },
        spec: { priority, subject, ingress: ingress?.map(toAdminRule), egress: egress?.map(toAdminRule) },
      },
    });
  }

  const baselines = sources.filter(({ spec }) => spec.tier === 'Baseline');
  const existing = policies.find((policy) => policy.kind === 'BaselineAdminNetworkPolicy');
  mergeBaselines(
    baselines.sort((a, b) => a.spec.priority - b.spec.priority),
    existing,
    draft,
  );
  return draft;
}

/** A cluster has one BANP, with one subject: the baselines fit only if their rules can simply follow one another. */
function mergeBaselines(
  baselines: readonly ClusterNetworkPolicy[],
  existing: BaselineAdminNetworkPolicy | undefined,
  { converted, notes, refusals }: Draft,
): void {
  const [first] = baselines;
  if (!first) return;
  const refused = baselines.flatMap((policy, i) => {
    const obstacle = obstacleToMerging(policy, baselines[i - 1], first, existing);
    return obstacle ? { policy: policyId(policy), ...obstacle } : [];
  });
  refusals.push(...refused);
  if (refused.length > 0) return;

  for (const policy of baselines) {
    const note = (message: string): number => notes.push({ policy: policyId(policy), message });
    const { name, labels, annotations } = policy.metadata;
    if (policy !== first) {
      const dropped = (labels ?? annotations) ? ' Its labels and annotations are left out.' : '';
      note(`Its rules follow those of ${first.metadata.name} in the one BaselineAdminNetworkPolicy.${dropped}`);
    } else if (name !== 'default') {
      note('It is named default, as a BaselineAdminNetworkPolicy must be.');
    }
    if ([...(policy.spec.ingress ?? []), ...(policy.spec.egress ?? [])].some(({ action }) => action === 'Pass')) {
      note(
        'Pass is written as Allow: a BaselineAdminNetworkPolicy cannot pass, and what passes the last tier is allowed.',
      );
    }
  }

  const rules = (direction: 'ingress' | 'egress'): AdminRule[] =>
    baselines
      .flatMap(({ spec }) => spec[direction] ?? [])
      .map((rule) => toAdminRule(rule.action === 'Pass' ? { ...rule, action: 'Accept' } : rule));
  converted.push({
    source: policyId(first),
    policy: {
      apiVersion: API_VERSION,
      kind: 'BaselineAdminNetworkPolicy',
      metadata: { ...first.metadata, name: 'default' },
      spec: { subject: first.spec.subject, ingress: rules('ingress'), egress: rules('egress') },
    },
  });
}

function obstacleToMerging(
  policy: ClusterNetworkPolicy,
  previous: ClusterNetworkPolicy | undefined,
  first: ClusterNetworkPolicy,
  existing: BaselineAdminNetworkPolicy | undefined,
): { message: string; remedy: string } | undefined {
  if (existing) {
    const message = 'A cluster has one BaselineAdminNetworkPolicy, and the input already holds it.';
    return { message, remedy: 'Convert to cnp first, and then back.' };
  }
  if (JSON.stringify(policy.spec.subject) !== JSON.stringify(first.spec.subject)) {
    const message = `Its subject differs from that of ${first.metadata.name}, and the one BaselineAdminNetworkPolicy has one subject.`;
    return { message, remedy: 'Give the baselines the same subject, or write this one as NetworkPolicies.' };
  }
  if (previous?.spec.priority === policy.spec.priority) {
    const message = `It has the same priority as ${previous.metadata.name}, so their rules have no order to be merged in.`;
    return { message, remedy: 'Give them different priorities.' };
  }
  return undefined;
}

function toAdminRule({ action, protocols, ...rest }: ClusterRule): AdminRule {
  return { ...rest, action: action === 'Accept' ? 'Allow' : action, ports: protocols?.map(toPort) };
}

function toPort(entry: ClusterProtocol): AdminPort {
  if ('destinationNamedPort' in entry) return { namedPort: entry.destinationNamedPort };
  if ('tcp' in entry) return numbered('TCP', entry.tcp);
  return 'udp' in entry ? numbered('UDP', entry.udp) : numbered('SCTP', entry.sctp);
}

function numbered(protocol: Protocol, { destinationPort }: ClusterProtocolPorts): AdminPort {
  if (destinationPort && 'number' in destinationPort) return { portNumber: { protocol, port: destinationPort.number } };
  return { portRange: { protocol, ...(destinationPort?.range ?? { start: 1, end: 65535 }) } };
}
