import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { get } from '../../api/queries.ts';
import { useCluster, useMay } from '../../api/session.ts';
import { PagedList } from '../../ui/paged-list.tsx';
import { Panel } from '../../ui/screen.tsx';

const CONFLICTS = '/clusters/{cluster}/tenant-conflicts';

/** Shows nothing while there are none, or to those who may not know of other tenants. */
export function TenantConflicts({ first }: { first: number }): ReactNode {
  const { name: cluster } = useCluster();
  const params = { path: { cluster }, query: { limit: first } };
  const { data, error } = useQuery({
    ...get(CONFLICTS, { ...params, query: { limit: 1 } }),
    enabled: useMay('read-all'),
  });
  if (!error && !data?.items.length) return null;
  return (
    <Panel
      flush
      title="Namespaces in conflict"
      summary="They match a tenant and belong to none, so admins and reviewers look after them."
    >
      <PagedList of="conflicts" path={CONFLICTS} params={params}>
        {(conflicts) => (
          <ul className="tl-list">
            {conflicts.map(({ namespace, message, remedy }) => (
              <li key={namespace}>
                <p className="tl-prose">{message}.</p>
                <p className="tl-muted tl-small">{remedy}</p>
              </li>
            ))}
          </ul>
        )}
      </PagedList>
    </Panel>
  );
}
