import { useQuery } from '@tanstack/react-query';
import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { get } from '../../api/queries.ts';
import { useCluster, useMay } from '../../api/session.ts';
import { useAsking } from '../../api/when.ts';
import { Caveats } from '../../ui/caveats.tsx';
import { FindField } from '../../ui/find-field.tsx';
import { RevisionPicker } from '../../ui/revision-picker.tsx';
import { ButtonLink, Screen } from '../../ui/screen.tsx';
import { Loaded } from '../../ui/states.tsx';
import { AdminColumn, BaselineColumn, DefaultColumn, FirewallColumn, NetworkColumn } from './columns.tsx';
import { PolicyDialog } from './policy-dialog.tsx';
import { Strip } from './strip.tsx';
import './board.css';

export function Board(): ReactNode {
  const { search, revision, policy, tab = 'words' } = useSearch({ from: '/shell/clusters/$cluster/tiers' });
  const navigate = useNavigate({ from: '/clusters/$cluster/tiers' });
  const { name: cluster } = useCluster();
  const asking = useAsking(revision);
  const [seesAll, mayPropose] = [useMay('read-all'), useMay('propose')];
  // Not cached by revision, since open changes can propose other priorities without making one.
  const priorities = useQuery({
    ...get('/clusters/{cluster}/priorities', { path: { cluster }, query: revision === undefined ? {} : asking.query }),
    enabled: seesAll,
  });
  const set = (part: object, replace = true): Promise<void> =>
    navigate({ search: (old) => ({ ...old, ...part }), replace, resetScroll: false });
  const filter = { search, ...asking.query };
  const { data: page } = useQuery({
    ...get('/clusters/{cluster}/board', { path: { cluster }, query: { ...asking.query, limit: 1 } }),
    ...asking.options,
  });

  return (
    <Screen
      title={seesAll ? 'Tier board' : 'Your team’s policies'}
      summary={
        seesAll ? (
          'Rules act from left to right.'
        ) : (
          <Link to="/clusters/$cluster/team" params={{ cluster }}>
            See the admins’ rules that bind your team
          </Link>
        )
      }
      actions={
        <>
          <FindField placeholder="Name or namespace" value={search} onChange={(typed) => set({ search: typed })} />
          <RevisionPicker value={revision} onChange={(chosen) => set({ revision: chosen })} />
          {mayPropose && (
            <ButtonLink to="/clusters/$cluster/editor" params={{ cluster }}>
              New policy
            </ButtonLink>
          )}
        </>
      }
    >
      <Caveats caveats={page?.caveats} />
      {seesAll && <Loaded query={priorities}>{(map) => <Strip map={map} />}</Loaded>}
      {seesAll ? (
        <div className="tl-split tl-board">
          <AdminColumn filter={filter} map={priorities.data} />
          <NetworkColumn filter={filter} />
          <div className="tl-stack">
            <BaselineColumn filter={filter} />
            <DefaultColumn />
            <FirewallColumn filter={filter} />
          </div>
        </div>
      ) : (
        <NetworkColumn filter={filter} />
      )}
      {policy && (
        <PolicyDialog
          key={policy}
          id={policy}
          revision={revision}
          tab={tab}
          onTab={(chosen) => set({ tab: chosen })}
          onClose={() => set({ policy: undefined, tab: undefined }, false)}
        />
      )}
    </Screen>
  );
}
