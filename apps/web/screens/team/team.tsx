import { useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { byName } from '#wording';
import type { Schemas } from '../../api/client.ts';
import { type Answer, get, type Read } from '../../api/queries.ts';
import { useCluster, useMe } from '../../api/session.ts';
import { useAsking } from '../../api/when.ts';
import { Caveats } from '../../ui/caveats.tsx';
import { FindField } from '../../ui/find-field.tsx';
import { OFFERED, Picker } from '../../ui/picker.tsx';
import { Panel, Screen } from '../../ui/screen.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { counted, list } from '../../ui/words.tsx';
import { GrantPanel, GrantsToSeeTo } from '../grants/list.tsx';
import { type AccessRequest, AskButtons, RequestPanel } from '../requests/list.tsx';
import { TeamDrops } from '../traffic/drops.tsx';
import { AdminRules, Policies } from './rules.tsx';
import { Workloads } from './workloads.tsx';
import './team.css';

const NAMES_SHOWN = 6;

function named(names: readonly string[], noun: string): string {
  return names.length > NAMES_SHOWN || names.length === 0
    ? counted(names.length, noun)
    : `${noun}${names.length > 1 ? 's' : ''} ${list(names)}`;
}

export function Team(): ReactNode {
  const search = useSearch({ from: '/shell/clusters/$cluster/team' });
  const navigate = useNavigate({ from: '/clusters/$cluster/team' });
  const { name: cluster } = useCluster();
  const read = (text?: string): Read<Answer<'/clusters/{cluster}/tenants'>> =>
    get('/clusters/{cluster}/tenants', { path: { cluster }, query: { search: text, limit: OFFERED } });
  const some = useQuery({ ...read(), select: ({ items }) => items.toSorted((a, b) => byName(a.name, b.name)) });
  const name = search.tenant ?? some.data?.[0]?.name;
  const found = useQuery({
    ...read(name),
    enabled: some.data !== undefined && !some.data.some((it) => it.name === name),
  });
  const tenant = [...(some.data ?? []), ...(found.data?.items ?? [])].find((it) => it.name === name);
  return (
    <Screen
      title={tenant ? `Team ${tenant.name}` : 'Teams'}
      summary={
        tenant && `Has the ${named(tenant.namespaces, 'namespace')} · ${counted(tenant.members.length, 'member')}`
      }
      actions={
        <>
          {(some.data?.length ?? 0) > 1 && (
            <Picker
              label="Team"
              read={read}
              value={tenant?.name}
              onChange={(chosen) => chosen !== undefined && navigate({ search: { tenant: chosen } })}
            />
          )}
          <AskButtons namespace={tenant?.namespaces[0]} />
        </>
      }
    >
      <Loaded
        query={found.isLoading ? { ...found, data: undefined } : some}
        empty={<Empty title="This cluster has no tenants yet">An admin makes them under Settings.</Empty>}
      >
        {() =>
          tenant ? (
            <Parts
              key={tenant.name}
              tenant={tenant}
              search={search.search}
              onSearch={(typed) => navigate({ search: (old) => ({ ...old, search: typed }), replace: true })}
            />
          ) : (
            <Empty title="You can see no team of that name" />
          )
        }
      </Loaded>
    </Screen>
  );
}

function Parts(props: {
  tenant: Schemas['Tenant'];
  search?: string;
  onSearch: (search?: string) => unknown;
}): ReactNode {
  const { tenant, search, onSearch } = props;
  const isMember = useMe().role === 'member';
  const { name: cluster } = useCluster();
  const { revision, options } = useAsking(undefined);
  const path = { cluster, tenant: tenant.name };
  const read = get('/clusters/{cluster}/tenants/{tenant}/team', { path, query: { search, revision } });
  // A tenant gains and loses namespaces without a new revision.
  const team = useQuery({ ...read, ...options, queryKey: [...read.queryKey, tenant.namespaces] });

  const isTheirs = ({ requester }: AccessRequest): boolean => tenant.members.includes(requester);
  return (
    <>
      <Caveats caveats={team.data?.caveats} />
      {isMember && <GrantsToSeeTo />}
      <Panel
        title="Workloads"
        summary="“Open to” is what the policies would let in, even if no route leads there. Choose a workload to see its connections."
        flush
        actions={<FindField value={search} onChange={onSearch} />}
      >
        <Loaded query={team}>{(found) => <Workloads team={found} />}</Loaded>
      </Panel>
      {tenant.namespaces.length > 0 && <TeamDrops namespaces={tenant.namespaces} />}
      <GrantPanel tenant={tenant.name} />
      <div className="tl-columns">
        <div className="tl-stack">
          <RequestPanel
            title="Requests received"
            tenant={tenant.name}
            only={(it) => !isTheirs(it)}
            none="No request awaits an answer"
          />
          <RequestPanel title="Requests made" tenant={tenant.name} only={isTheirs} none="No request awaits an answer" />
          {team.data && <Policies ids={team.data.policies} namespace={tenant.namespaces[0]} />}
        </div>
        {team.data && <AdminRules rules={team.data.adminRules} />}
      </div>
    </>
  );
}
