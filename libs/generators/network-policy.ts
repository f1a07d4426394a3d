import type { Direction } from '#engine/internal';
import type { NetworkPolicy, NetworkPolicyPeer, NetworkPolicyPort, Selector } from '#manifests';

export interface Permit {
  readonly peers: readonly NetworkPolicyPeer[];
  readonly ports?: readonly NetworkPolicyPort[];
}

export function networkPolicy(
  metadata: { readonly name: string; readonly namespace: string },
  podSelector: Selector,
  permits: Partial<Record<Direction, readonly Permit[]>>,
): NetworkPolicy {
  const { ingress, egress } = permits;
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata,
    spec: {
      podSelector,
      policyTypes: [...(ingress ? (['Ingress'] as const) : []), ...(egress ? (['Egress'] as const) : [])],
      ...(ingress?.length && { ingress: ingress.map(({ peers, ...ports }) => ({ from: peers, ...ports })) }),
      ...(egress?.length && { egress: egress.map(({ peers, ...ports }) => ({ to: peers, ...ports })) }),
    },
  };
}
