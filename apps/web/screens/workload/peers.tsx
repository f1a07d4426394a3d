import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import type { Port } from '#engine';
import type { Answer } from '../../api/queries.ts';
import { get, usePages } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { useAsking, type When } from '../../api/when.ts';
import { exampleOf } from '../../ui/flows.ts';
import { EndpointLink, TraceLink } from '../../ui/links.tsx';
import { PortList } from '../../ui/network.tsx';
import { Loaded } from '../../ui/states.tsx';
import { counted } from '../../ui/words.tsx';

type Connection = Answer<'/clusters/{cluster}/matrix'>['items'][number];

interface Props {
  direction: 'ingress' | 'egress';
  id: string;
  declared?: readonly Port[];
  revision?: When;
  /** Only the namespaces whose names have this. */
  search?: string;
}

const PEERS = '/clusters/{cluster}/matrix/peers';

const SIDES = {
  ingress: { own: 'to', other: 'from', title: 'Who reaches it', none: 'Nothing can reach it.' },
  egress: { own: 'from', other: 'to', title: 'What it reaches', none: 'It can reach nothing.' },
} as const;

const BEYOND: Record<string, { title: string; noun?: string }> = {
  '(outside)': { title: 'Outside the cluster' },
  '(nodes)': { title: 'Nodes', noun: 'node' },
};

/** One side of the diagram: a branch for each namespace at the other end, which opens into its workloads. */
export function Peers(props: Props): ReactNode {
  const { direction, id, revision, search } = props;
  const { name: cluster } = useCluster();
  const asking = useAsking(revision);
  const { other, title, none } = SIDES[direction];
  const heading = useId();
  const asked = { endpoint: id, direction, ...asking.query };
  const groups = usePages(PEERS, { path: { cluster }, query: { ...asked, search, limit: 10 } });
  const total = useQuery({ ...get(PEERS, { path: { cluster }, query: { ...asked, limit: 1 } }), ...asking.options })
    .data?.total;

  return (
    <section
      className="tl-wing tl-answer"
      data-direction={direction}
      aria-labelledby={heading}
      aria-busy={groups.isPlaceholderData}
    >
      <div className="tl-wing-head">
        <h2 id={heading}>{title}</h2>
        {total && (
          <span className="tl-muted tl-small">
            {counted(total.workloads, 'workload')} in {counted(total.namespaces, 'namespace')}
          </span>
        )}
      </div>
      <Loaded query={groups} empty={<p className="tl-branch tl-branch-none">{search ? 'Nothing matches.' : none}</p>}>
        {(all) => (
          <ul className="tl-branches">
            {all.map((group) => (
              <Branch key={group[other]} {...props} group={group} />
            ))}
          </ul>
        )}
      </Loaded>
    </section>
  );
}

function Branch({ group, ...props }: Props & { group: Connection }): ReactNode {
  const name = group[SIDES[props.direction].other];
  // The outside may be one address or all of them, and only its ranges tell.
  const [isOpen, setOpen] = useState(name === '(outside)');
  const { title, noun } = BEYOND[name] ?? { title: name, noun: 'workload' };
  return (
    <li>
      <details
        className="tl-branch"
        data-group={name}
        open={isOpen}
        onToggle={(event) => setOpen(event.currentTarget.open)}
      >
        <summary>
          <span className="tl-grow">
            <strong>{title}</strong>{' '}
            <span className="tl-muted tl-small tl-unbroken">{noun && counted(group.pairs ?? 0, noun)}</span>
          </span>
          <PortList ports={group.ports} uncertain={group.uncertain} />
        </summary>
        {isOpen && <Leaves {...props} group={name} />}
      </details>
    </li>
  );
}

function Leaves({ direction, id, declared, revision, group }: Props & { group: string }): ReactNode {
  const { name: cluster } = useCluster();
  const asking = useAsking(revision);
  const { own, other } = SIDES[direction];
  const query = { [own]: [id], [other]: [group], ...asking.query, limit: 25 };
  const connections = usePages('/clusters/{cluster}/matrix', { path: { cluster }, query });
  return (
    <Loaded query={connections}>
      {(all) => (
        <ul className="tl-leaves tl-small">
          {all.map((connection) => (
            <li key={`${connection.from} ${connection.to}`}>
              <span className="tl-grow">
                <EndpointLink id={connection[other]} revision={revision} />
              </span>
              <PortList ports={connection.ports} uncertain={connection.uncertain} />
              <TraceLink
                flow={exampleOf(connection, declared)}
                revision={revision}
                label={`Trace ${connection.from} to ${connection.to}`}
              >
                Trace
              </TraceLink>
            </li>
          ))}
        </ul>
      )}
    </Loaded>
  );
}
