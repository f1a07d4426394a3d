import { useQuery } from '@tanstack/react-query';
import { Navigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { getAll } from '../../api/queries.ts';
import { useMay } from '../../api/session.ts';
import { recall } from '../../frame/storage.ts';
import { Screen } from '../../ui/screen.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';

/** Leads to the cluster that was last open, or on an empty server to making one. */
export function Home(): ReactNode {
  const query = useQuery(getAll('/clusters'));
  const mayCreate = useMay('administer');
  return (
    <Loaded query={query}>
      {(clusters) => {
        const cluster = clusters.find(({ name }) => name === recall('cluster')) ?? clusters[0];
        if (cluster) return <Navigate replace to="/clusters/$cluster" params={{ cluster: cluster.name }} />;
        if (mayCreate) return <Navigate replace to="/new-cluster" />;
        return (
          <Screen title="Welcome to Tierline">
            <Empty title="There is no cluster for you yet">
              An admin must add one, or add you to one of its teams.
            </Empty>
          </Screen>
        );
      }}
    </Loaded>
  );
}
