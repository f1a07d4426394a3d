import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { get } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { GuaranteeList } from '../../ui/guarantees.tsx';
import { RevisionList } from '../../ui/revision-list.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';

export function FlaggedRevisions(): ReactNode {
  const { name: cluster } = useCluster();
  const query = useQuery({
    ...get('/clusters/{cluster}/revisions', { path: { cluster }, query: { flagged: 'true', limit: 3 } }),
    select: (page) => page.items,
  });
  if (!query.error && !query.data?.length) return null;
  return (
    <Panel
      flush
      title="Changed without review"
      actions={
        <Link to="/clusters/$cluster/history" params={{ cluster }} search={{ flagged: true }}>
          All flagged revisions
        </Link>
      }
    >
      <Loaded query={query}>{(revisions) => <RevisionList revisions={revisions} />}</Loaded>
    </Panel>
  );
}

export function Guarantees(): ReactNode {
  const { name: cluster } = useCluster();
  return (
    <Panel
      flush
      title="Guarantees"
      actions={
        <Link to="/clusters/$cluster/settings" params={{ cluster }} search={{ tab: 'guarantees' }}>
          All guarantees
        </Link>
      }
    >
      <GuaranteeList
        limit={5}
        empty={
          <Empty title="No guarantee is in force">
            One such as “staging can never reach prod” blocks every change that would break it.
          </Empty>
        }
      />
    </Panel>
  );
}
