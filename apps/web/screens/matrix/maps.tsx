import { useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { type ReactNode, useMemo } from 'react';
import type { Protocol } from '#manifests';
import type { Port } from '#engine';
import { queryClient } from '../../api/cache.ts';
import { get } from '../../api/queries.ts';
import { useCluster, useKnowsTiers } from '../../api/session.ts';
import { useAsking, type When } from '../../api/when.ts';
import { Caveats } from '../../ui/caveats.tsx';
import { exampleOf } from '../../ui/flows.ts';
import { namespaceOf } from '../../ui/network.tsx';
import { Loaded } from '../../ui/states.tsx';
import { type Ends, sheetOfNamespaces, sheetOfPairs, WINDOW } from './cells.ts';
import { Explorer, type Offsets } from './explorer.tsx';
import { Legend } from './legend.tsx';

export interface View extends Offsets {
  fromSearch?: string;
  toSearch?: string;
}

interface Props {
  view: View;
  filter: { protocol?: Protocol; port?: number; revision?: When };
  takesFocus: boolean;
  onSlide: (offsets: Offsets) => unknown;
}

function onPort({ protocol = 'TCP', port }: Props['filter']): string {
  return port === undefined ? '' : `, on ${protocol} ${port}`;
}

export function NamespaceMap(props: Props & { start?: Ends; onOpen: (ends: Ends) => unknown }): ReactNode {
  const { view, filter, ...explorer } = props;
  const { revision, ...port } = filter;
  const { name: cluster } = useCluster();
  const asking = useAsking(revision);
  const query = { ...view, ...port, ...asking.query, size: WINDOW };
  const map = useQuery({
    ...get('/clusters/{cluster}/matrix/heat-map', { path: { cluster }, query }),
    ...asking.options,
  });
  const knowsTiers = useKnowsTiers();
  const heat = map.data;
  const sheet = useMemo(() => heat && sheetOfNamespaces(heat, knowsTiers), [heat, knowsTiers]);
  const hasWorkloads = heat && [...heat.from.names, ...heat.to.names].some(namespaceOf);
  const verdicts = {
    all: 'Every pair has a port open',
    some: 'Some pairs do',
    none: 'None does',
    uncertain: 'Some are uncertain',
  };
  return (
    <Loaded query={{ ...map, data: sheet }}>
      {(shown) => (
        <>
          <Caveats caveats={heat?.caveats} />
          <Explorer
            {...explorer}
            title={`${hasWorkloads ? 'Matching workloads' : 'Namespaces'}${onPort(filter)}`}
            sheet={shown}
            isStale={map.isPlaceholderData}
            offsets={view}
            hint="Open it to see the workloads."
            legend={<Legend verdicts={verdicts} share={0.5} />}
          />
        </>
      )}
    </Loaded>
  );
}

export function WorkloadMap(props: Props & { ends: Ends; onClose: () => unknown }): ReactNode {
  const { view, filter, ends, ...explorer } = props;
  const { protocol = 'TCP', port, revision } = filter;
  const path = { cluster: useCluster().name };
  const navigate = useNavigate();
  const asking = useAsking(revision);
  const query = { ...view, protocol, port, ...ends, ...asking.query, size: WINDOW };
  const map = useQuery({ ...get('/clusters/{cluster}/matrix/pairs', { path, query }), ...asking.options });
  const grid = map.data;
  const knowsTiers = useKnowsTiers();
  const sheet = useMemo(() => grid && sheetOfPairs(grid, port !== undefined, knowsTiers), [grid, port, knowsTiers]);

  const declaredPorts = async (id: string): Promise<readonly Port[] | undefined> => {
    const namespace = namespaceOf(id);
    if (!namespace) return undefined;
    const read = get('/clusters/{cluster}/endpoints', {
      path,
      query: { namespace, search: id, revision: asking.revision },
    });
    const found = await queryClient.fetchQuery(read).catch(() => undefined);
    return found?.items.find((it) => it.id === id)?.ports;
  };
  const trace = async ({ from, to }: Ends): Promise<unknown> => {
    const cell = grid?.cells[grid.from.names.indexOf(from)]?.[grid.to.names.indexOf(to)];
    const preferred = port === undefined ? await declaredPorts(to) : [{ protocol, port }];
    const search = { ...exampleOf({ from, to, ports: {}, ...cell }, preferred), revision };
    return navigate({ to: '/clusters/$cluster/trace', params: path, search });
  };
  const open = port === undefined ? { all: 'Allowed on all ports', some: 'Allowed on some' } : { all: 'Allowed' };
  return (
    <Loaded query={{ ...map, data: sheet }}>
      {(shown) => (
        <>
          <Caveats caveats={grid?.caveats} />
          <Explorer
            {...explorer}
            isWithinNamespaces
            title={`From ${ends.from} to ${ends.to}${onPort(filter)}`}
            sheet={shown}
            isStale={map.isPlaceholderData}
            offsets={view}
            hint="Open it to see its trace."
            legend={<Legend verdicts={{ ...open, none: 'Denied', uncertain: 'Uncertain' }} />}
            revision={revision}
            onOpen={trace}
          />
        </>
      )}
    </Loaded>
  );
}
