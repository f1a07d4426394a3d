import { Link, useNavigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Flow } from '#engine';
import { useCluster, useMe, useMemberships } from '../api/session.ts';
import type { When } from '../api/when.ts';
import { Endpoint, namespaceOf, PolicyName } from './network.tsx';

/** Whether the server would show the user what is in a namespace or, given none, what belongs to the whole cluster. */
export function useSees(): (namespace?: string) => boolean {
  const { role } = useMe();
  const memberships = useMemberships();
  return (namespace = '') => role !== 'member' || memberships.some(({ namespaces }) => namespaces.includes(namespace));
}

export function namespaceOfPolicy(id: string): string | undefined {
  return /^NetworkPolicy\/([^/]+)/.exec(id)?.[1];
}

/** A policy's name, which opens it on the tier board for those who may read it. */
export function PolicyLink({ id, revision }: { id: string; revision?: When }): ReactNode {
  const { name: cluster } = useCluster();
  const sees = useSees();
  if (!sees(namespaceOfPolicy(id))) return <PolicyName id={id} />;
  return (
    <Link to="/clusters/$cluster/tiers" params={{ cluster }} search={{ policy: id, revision }}>
      <PolicyName id={id} />
    </Link>
  );
}

interface EndpointProps {
  id: string;
  revision?: When;
  tabIndex?: number;
  children?: ReactNode;
}

/** An end's name, which opens its page if it is a workload that the user may look into. */
export function EndpointLink({ id, revision, tabIndex, children = <Endpoint id={id} /> }: EndpointProps): ReactNode {
  const { name: cluster } = useCluster();
  const sees = useSees();
  const namespace = namespaceOf(id);
  if (!namespace || !sees(namespace)) return children;
  const params = { cluster, namespace, name: id.slice(namespace.length + 1) };
  return (
    <Link to="/clusters/$cluster/workloads/$namespace/$name" params={params} search={{ revision }} tabIndex={tabIndex}>
      {children}
    </Link>
  );
}

interface TraceProps {
  flow: Flow;
  revision?: When;
  label?: string;
  className?: string;
  children: ReactNode;
}

export function TraceLink({ flow: { from, to, protocol, port }, revision, label, ...link }: TraceProps): ReactNode {
  const { name: cluster } = useCluster();
  const search = { from, to, protocol, port, revision };
  return <Link to="/clusters/$cluster/trace" params={{ cluster }} search={search} aria-label={label} {...link} />;
}

/** Goes to a change's review, as after the command that made the change. */
export function useOpenChange(): (change: { cluster: string; id: number }) => Promise<void> {
  const navigate = useNavigate();
  return ({ cluster, id }) => navigate({ to: '/clusters/$cluster/changes/$id', params: { cluster, id: String(id) } });
}
