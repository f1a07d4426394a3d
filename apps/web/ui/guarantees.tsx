import type { ReactNode } from 'react';
import { exampleWords } from '#wording';
import type { Schemas } from '../api/client.ts';
import { useCluster } from '../api/session.ts';
import { labelsFor } from './labels.tsx';
import { TraceLink } from './links.tsx';
import { PagedList } from './paged-list.tsx';
import { counted, withCode } from './words.tsx';

type Status = Schemas['GuaranteeStatus'];

const GuaranteeLabel = labelsFor<Status['status']>({
  holds: ['Holds', 'green'],
  broken: ['Broken', 'red'],
  uncertain: ['Uncertain', 'yellow'],
  empty: ['Covers nothing', 'grey'],
});

const LiveLabel = labelsFor<Status['status']>({
  holds: ['Holds live', 'green'],
  broken: ['Broken live', 'red'],
  uncertain: ['Uncertain live', 'yellow'],
  empty: ['Covers nothing live', 'grey'],
});

const MergedLabel = labelsFor<Status['status']>({
  holds: ['Holds as merged', 'grey'],
  broken: ['Broken as merged', 'red'],
  uncertain: ['Uncertain as merged', 'yellow'],
  empty: ['Covers nothing as merged', 'grey'],
});

interface Props {
  /** How many to fetch at a time. */
  limit: number;
  empty: ReactNode;
  actions?: (guarantee: Status) => ReactNode;
}

/** Those that need attention come first. */
export function GuaranteeList({ limit, empty, actions }: Props): ReactNode {
  const params = { path: { cluster: useCluster().name }, query: { worstFirst: 'true', limit } };
  return (
    <PagedList of="guarantees" path="/clusters/{cluster}/guarantees" params={params} empty={empty}>
      {(guarantees) => (
        <ul className="tl-list">
          {guarantees.map((it) => (
            <Guarantee key={`${it.tenant} ${it.name}`} guarantee={it} actions={actions} />
          ))}
        </ul>
      )}
    </PagedList>
  );
}

function Guarantee({ guarantee, actions }: Pick<Props, 'actions'> & { guarantee: Status }): ReactNode {
  const { name, tenant, status, words, live, caveats } = guarantee;
  return (
    <li>
      <div className="tl-row">
        {live && <LiveLabel value={live.status} compact />}
        {live ? <MergedLabel value={status} compact /> : <GuaranteeLabel value={status} compact />}
        <strong>{name}</strong>
        <span className="tl-muted tl-small tl-grow">{tenant && `team ${tenant}`}</span>
        {actions && <div className="tl-table-actions">{actions(guarantee)}</div>}
      </div>
      <p className="tl-muted">{words}</p>
      <Evidence outcome={guarantee} />
      {caveats?.map(({ message }) => (
        <p key={message} className="tl-small">
          {withCode(message)}
        </p>
      ))}
      {live && <Evidence outcome={live} when="live" />}
    </li>
  );
}

function Evidence({ outcome, when }: { outcome: NonNullable<Status['live']>; when?: 'live' }): ReactNode {
  const { reason, pairs, trace, example, via } = outcome;
  return (
    <>
      {reason && <p className="tl-muted">Not proved: {withCode(reason)}.</p>}
      {example && <p className="tl-small">A pod that could exist goes against it: {exampleWords(example)}</p>}
      {via && <p className="tl-small">Outside addresses come in by {via.replace('/', ' ')}.</p>}
      {trace && (
        <p className="tl-small">
          {counted(pairs, when ? 'live pair' : 'pair')} against it, such as{' '}
          <TraceLink className="tl-underlined" flow={trace} revision={when}>
            {trace.from} → {trace.to} on {trace.protocol} {trace.port}
          </TraceLink>
        </p>
      )}
    </>
  );
}
