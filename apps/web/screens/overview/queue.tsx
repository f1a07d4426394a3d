import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { get, type Params, usePages } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { ChangeList } from '../../ui/change-list.tsx';
import { PagedList } from '../../ui/paged-list.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';

const CHANGES = '/clusters/{cluster}/changes';

function useWaiting(waiting: 'me' | 'others'): Params<typeof CHANGES> {
  return { path: { cluster: useCluster().name }, query: { waiting, limit: 5 } };
}

export function WaitingForYou(): ReactNode {
  return (
    <Panel flush title="Waiting for you">
      <PagedList
        of="changes"
        path={CHANGES}
        params={useWaiting('me')}
        empty={<Empty title="No change waits for you" />}
      >
        {(changes) => <ChangeList changes={changes} />}
      </PagedList>
    </Panel>
  );
}

export function WaitingForOthers(): ReactNode {
  const params = useWaiting('others');
  if (!usePages(CHANGES, params).data?.length) return null;
  return (
    <Panel flush title="Waiting for others">
      <PagedList of="changes" path={CHANGES} params={params}>
        {(changes) => <ChangeList changes={changes} />}
      </PagedList>
    </Panel>
  );
}

export function RecentMerges(): ReactNode {
  const { name: cluster } = useCluster();
  const merged = useQuery({
    ...get('/clusters/{cluster}/changes', { path: { cluster }, query: { status: 'merged', limit: 4 } }),
    select: (page) => page.items,
  });
  return (
    <Panel
      flush
      title="Merged"
      actions={
        <Link to="/clusters/$cluster/changes" params={{ cluster }} search={{ show: 'merged' }}>
          All merged changes
        </Link>
      }
    >
      <Loaded query={merged} empty={<Empty title="No change has been merged" />}>
        {(changes) => <ChangeList changes={changes} />}
      </Loaded>
    </Panel>
  );
}
