import { createContext, use } from 'react';
import type { Schemas } from './client.ts';

/** The server's access rules, as `GET /me` lists them. They only hide what it would refuse anyway. */
export type Rule = 'read' | 'read-all' | 'export' | 'propose' | 'review' | 'oversee' | 'collect' | 'administer';

export const MeContext = createContext<Schemas['Me'] | undefined>(undefined);
export const ClusterContext = createContext<Schemas['Cluster'] | undefined>(undefined);

export function useMe(): Schemas['Me'] {
  const me = use(MeContext);
  if (!me) throw new Error('useMe is for screens behind the sign-in.');
  return me;
}

export function useMay(rule: Rule): boolean {
  return useMe().rules.includes(rule);
}

/** The cluster in the address, kept up to date. */
export function useCluster(): Schemas['Cluster'] {
  const cluster = use(ClusterContext);
  if (!cluster) throw new Error("useCluster is for a cluster's screens.");
  return cluster;
}

/** The signed-in user's tenants in this cluster. */
export function useMemberships(): Schemas['Membership'][] {
  const { name } = useCluster();
  return useMe().memberships.filter(({ cluster }) => cluster === name);
}

/** A tenant's member is told who decides, the admins or a team, and need know nothing of tiers. */
export function useKnowsTiers(): boolean {
  return useMe().role !== 'member';
}

export function roleWords({ role, cluster, clusters }: Schemas['Token']): string {
  const where = cluster ?? clusters?.join(', ');
  return where ? `${role} of ${where}` : role;
}
