import { lifelinesOf, type Lifeline } from '#checks';
import type { CheckSettings } from '#checks/schema';
import { ALL_PORTS, portSetOf, type Profile } from '#engine';
import type { Inventory, NetworkPolicy } from '#manifests';
import { networkPolicy } from './network-policy.ts';
import { namespacesNamed, portEntries } from './peers.ts';

export interface Template {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly policy: NetworkPolicy;
}

interface Site {
  readonly inventory: Inventory;
  readonly profile: Profile;
  readonly settings?: CheckSettings;
}

/** Policies for the common needs of a namespace. A cluster with no known router or monitoring has no template for it. */
export function templatesFor({ inventory, profile, settings }: Site, namespace: string): Template[] {
  const metadata = (name: string): { name: string; namespace: string } => ({ name, namespace });
  return [
    ...lifelinesOf(inventory, profile, settings).flatMap((lifeline) => lifelineTemplate(lifeline, namespace) ?? []),
    {
      name: 'same-namespace',
      title: 'Let the workloads of this namespace reach each other',
      description: 'Other namespaces can then reach them only where another policy allows it.',
      policy: networkPolicy(metadata('allow-same-namespace'), {}, { ingress: [{ peers: [{ podSelector: {} }] }] }),
    },
    {
      name: 'default-deny',
      title: 'Let nothing in unless a policy allows it',
      description: 'Outgoing traffic stays as it is.',
      policy: networkPolicy(metadata('default-deny'), {}, { ingress: [] }),
    },
  ];
}

function lifelineTemplate(lifeline: Lifeline, namespace: string): Template | undefined {
  if (!('pods' in lifeline)) return undefined;
  const { name, title, direction, pods, ports } = lifeline;
  const namespaceSelector =
    pods.namespace === undefined ? (pods.namespaceSelector ?? {}) : namespacesNamed([pods.namespace]);
  const peer = { namespaceSelector, ...(pods.podSelector && { podSelector: pods.podSelector }) };
  const permit = { peers: [peer], ...portEntries(ports ? portSetOf(ports) : ALL_PORTS) };
  const traffic = direction === 'egress' ? 'outgoing' : 'incoming';
  return {
    name,
    title: direction === 'egress' ? `Let this namespace reach ${title}` : `Let ${title} reach this namespace`,
    description: `Other ${traffic} traffic then passes only where another policy allows it.`,
    policy: networkPolicy({ name: `allow-${name}`, namespace }, {}, { [direction]: [permit] }),
  };
}
