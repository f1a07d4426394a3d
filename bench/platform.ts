// A platform of 355 tenants in 1,458 namespaces, and the one file that sets it up.
import { dump } from 'js-yaml';
import { clusterObjects } from './cluster.ts';

export const PLATFORM = { cluster: 'platform', label: 'tenant', tenants: 355, namespaces: 1458 } as const;

/** Without the zones' admin policies, which pass flows between tenants and would come before the isolation. */
export function platformObjects(): object[] {
  const objects = clusterObjects({ workloads: PLATFORM.namespaces * 10, replicas: 2, tenants: PLATFORM.tenants });
  return objects.filter((object) => !(object as { metadata: { name: string } }).metadata.name.startsWith('zone-'));
}

export function platformConfiguration(): string {
  const { cluster, label } = PLATFORM;
  return dump({
    clusters: [cluster],
    tenantRules: [{ name: 'teams', label, groups: ['team-{value}'] }],
    guarantees: [{ name: 'tenants-apart', expect: 'never', from: {}, to: {}, differentIn: label }],
  });
}

/** What a further tenant adds to the cluster. */
export function newTenantObjects(): object[] {
  const labels = { app: 'web' };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'web', image: 'web' }] } };
  return [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'newcomer', labels: { [PLATFORM.label]: 'newcomer' } } },
    ...['web', 'api'].map((name) => ({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name, namespace: 'newcomer' },
      spec: { selector: { matchLabels: labels }, template },
    })),
  ];
}
