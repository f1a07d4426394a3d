import { networkPolicy } from './cluster.ts';

export { adminChange } from './admin-policies.ts';

const TENANT_NAMESPACE = 't0-prod';

/** Opens one port of one workload to its neighbours. */
export function tenantChange(): object {
  return networkPolicy(TENANT_NAMESPACE, 'open-api-7000', 'api', {
    ingress: [{ from: [{ podSelector: {} }], ports: [{ port: 7000 }] }],
  });
}

/** Each rule opens a port of its own to every address but a block of its own, so no two blocks fare alike. */
export function nestedBlocks(rules: number): object {
  const egress = Array.from({ length: rules }, (_, i) => ({
    to: [{ ipBlock: { cidr: '0.0.0.0/0', except: [`198.${18 + (i >> 7)}.${(i & 127) * 2}.0/24`] } }],
    ports: [{ port: 10_000 + 2 * i }],
  }));
  return networkPolicy(TENANT_NAMESPACE, 'nested', 'api', { policyTypes: ['Egress'], egress });
}

/** As many as a change may have. */
const MOST_POLICIES = 500;
const RULES = 16;

/**
 * A legal change that is costly in any cluster: every selector can overlap with every other, and so can the ranges of
 * ports, so its potential has very many parts.
 */
export function costlyChange(namespace: string, policies = MOST_POLICIES): object[] {
  const without = (key: string): object => ({ matchExpressions: [{ key, operator: 'DoesNotExist' }] });
  return Array.from({ length: policies }, (_, policy) =>
    networkPolicy(namespace, `costly-${policy}`, undefined, {
      podSelector: without(`p${policy}`),
      ingress: Array.from({ length: RULES }, (_, index) => policy * RULES + index).map((rule) => ({
        from: [{ namespaceSelector: without(`n${rule}`) }],
        ports: [{ port: 1000 + rule, endPort: 30_000 + rule }],
      })),
    }),
  );
}
