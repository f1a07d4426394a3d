import type { ReactNode } from 'react';
import { exampleWords } from '#wording';
import type { Schemas } from '../api/client.ts';
import { labelsFor } from './labels.tsx';
import { TraceLink } from './links.tsx';
import { StepwiseList } from './stepwise.tsx';
import { counted } from './words.tsx';

type Status = Schemas['GuaranteeStatus'];

const ORDER: Status['status'][] = ['broken', 'uncertain', 'empty', 'holds'];

const GuaranteeLabel = labelsFor<Status['status']>({
  holds: ['Holds', 'green'],
  broken: ['Broken', 'red'],
  uncertain: ['Uncertain', 'yellow'],
  empty: ['Covers nothing', 'grey'],
});

interface Props {
  guarantees: readonly Status[];
  first: number;
  actions?: (guarantee: Status) => ReactNode;
}

/** Those that need attention come first. */
export function GuaranteeList({ guarantees, first, actions }: Props): ReactNode {
  return (
    <StepwiseList
      items={guarantees.toSorted((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status))}
      first={first}
      className="tl-list"
    >
      {(guarantee) => {
        const { name, tenant, status, words, reason, pairs, trace, example } = guarantee;
        return (
          <li key={`${tenant} ${name}`}>
            <div className="tl-row">
              <GuaranteeLabel value={status} compact />
              <strong>{name}</strong>
              <span className="tl-muted tl-small tl-grow">{tenant && `team ${tenant}`}</span>
              {actions && <div className="tl-table-actions">{actions(guarantee)}</div>}
            </div>
            <p className="tl-muted">
              {words} {reason && `Not proved: ${reason}.`}
            </p>
            {example && <p className="tl-small">A pod that could exist goes against it: {exampleWords(example)}</p>}
            {trace && (
              <p className="tl-small">
                {counted(pairs, 'pair')} against it, such as{' '}
                <TraceLink className="tl-underlined" flow={trace}>
                  {trace.from} → {trace.to} on {trace.protocol} {trace.port}
                </TraceLink>
              </p>
            )}
          </li>
        );
      }}
    </StepwiseList>
  );
}
