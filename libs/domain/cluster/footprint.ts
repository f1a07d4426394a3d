import type { Policy } from '#manifests';

/** Where a merge edited policies. */
export interface Footprint {
  /** It edited an admin policy. */
  readonly clusterWide: boolean;
  readonly namespaces: readonly string[];
}

/** Give it the policies both as they were and as they will be. */
export function footprintOf(policies: readonly Policy[]): Footprint {
  const own = policies.filter((policy) => policy.kind === 'NetworkPolicy');
  return {
    clusterWide: own.length < policies.length,
    namespaces: [...new Set(own.map(({ metadata }) => metadata.namespace))].sort(),
  };
}
