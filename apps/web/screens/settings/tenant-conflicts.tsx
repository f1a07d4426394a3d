import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { getAll } from '../../api/queries.ts';
import { useCluster, useMay } from '../../api/session.ts';
import { Panel } from '../../ui/screen.tsx';
import { Loaded } from '../../ui/states.tsx';
import { StepwiseList } from '../../ui/stepwise.tsx';

/** Shows nothing while there are none, or to those who may not know of other tenants. */
export function TenantConflicts({ first }: { first: number }): ReactNode {
  const { name: cluster } = useCluster();
  const query = useQuery({
    ...getAll('/clusters/{cluster}/tenant-conflicts', { path: { cluster } }),
    enabled: useMay('read-all'),
  });
  if (!query.error && !query.data?.length) return null;
  return (
    <Panel
      flush
      title="Namespaces in conflict"
      summary="They match a tenant and belong to none, so admins and reviewers look after them."
    >
      <Loaded query={query}>
        {(conflicts) => (
          <StepwiseList items={conflicts} first={first} className="tl-list">
            {({ namespace, message, remedy }) => (
              <li key={namespace}>
                <p className="tl-prose">{message}.</p>
                <p className="tl-muted tl-small">{remedy}</p>
              </li>
            )}
          </StepwiseList>
        )}
      </Loaded>
    </Panel>
  );
}
