import { useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { Schemas } from '../../api/client.ts';
import { get } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { useAsking, type When } from '../../api/when.ts';
import { Caveats } from '../../ui/caveats.tsx';
import { FindField } from '../../ui/find-field.tsx';
import { VerdictLabel } from '../../ui/labels.tsx';
import { EndpointLink, TraceLink } from '../../ui/links.tsx';
import { RevisionPicker } from '../../ui/revision-picker.tsx';
import { Panel, Screen } from '../../ui/screen.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { DataTable } from '../../ui/table.tsx';
import { counted } from '../../ui/words.tsx';

type Exposed = Schemas['Exposed'];

const PAGE = 100;

export function Exposure(): ReactNode {
  const { search, revision } = useSearch({ from: '/shell/clusters/$cluster/exposure' });
  const navigate = useNavigate({ from: '/clusters/$cluster/exposure' });
  const asking = useAsking(revision);
  const [limit, setLimit] = useState(PAGE);
  const query = useQuery({
    ...get('/clusters/{cluster}/exposure', {
      path: { cluster: useCluster().name },
      query: { ...asking.query, search, limit },
    }),
    ...asking.options,
  });
  const set = (part: object): Promise<void> => navigate({ search: (old) => ({ ...old, ...part }), replace: true });
  const more = {
    hasNextPage: (query.data?.total?.all ?? 0) > limit,
    isFetchingNextPage: query.isPlaceholderData,
    fetchNextPage: () => setLimit(limit + PAGE),
  };

  return (
    <Screen
      title="Exposure"
      summary="What Routes, Ingresses, HTTPRoutes and Services offer to the outside, and whether policy lets it in."
      actions={
        <>
          <FindField placeholder="Workload or Route" value={search} onChange={(typed) => set({ search: typed })} />
          <RevisionPicker value={revision} onChange={(chosen) => set({ revision: chosen })} />
        </>
      }
    >
      <Caveats caveats={query.data?.caveats} />
      <Loaded query={{ ...query, ...more }}>
        {(list) =>
          list.exposed.length > 0 || search ? (
            <WaysIn {...list} revision={revision} />
          ) : (
            <Empty title="Nothing is offered to the outside">
              If the cluster has Routes or Ingresses, include them in its inventory.
            </Empty>
          )
        }
      </Loaded>
    </Screen>
  );
}

function WaysIn({ exposed, total, revision }: Schemas['ExposureList'] & { revision?: When }): ReactNode {
  const { all, denied: closed } = total!;
  const columns = {
    Workload: ({ workload }: Exposed) => <EndpointLink id={workload} revision={revision} />,
    Port: ({ protocol, port }: Exposed) => `${protocol} ${port}`,
    Via: ({ via }: Exposed) => via.replace('/', ' '),
    'Policy sees': ({ from, workload: to, protocol, port }: Exposed) =>
      from && (
        <TraceLink flow={{ from, to, protocol, port }} revision={revision} label={`Trace ${from} to ${to}`}>
          {from}
        </TraceLink>
      ),
    Verdict: ({ verdict, reason }: Exposed) => (
      <>
        <VerdictLabel value={verdict} compact /> <span className="tl-muted tl-small">{reason}</span>
      </>
    ),
  };
  return (
    <Panel title={counted(all, 'way in', 'ways in')} summary={closed > 0 && `${closed} closed by policy`} flush>
      <DataTable
        label="Ways in"
        rows={exposed}
        keyOf={({ workload, protocol, port, via }) => [workload, protocol, port, via].join()}
        columns={columns}
      />
    </Panel>
  );
}
