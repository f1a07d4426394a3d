import { Fragment, type ReactNode } from 'react';
import type { Schemas } from '../../api/client.ts';
import { DecidingRule, Endpoint, PortList } from '../network.tsx';
import { StepwiseEach, StepwiseList } from '../stepwise.tsx';
import { byReason, type Reason } from './reasons.ts';

export function Pair({ from, to }: { from: string; to: string }): ReactNode {
  return (
    <span className="tl-pair">
      <Endpoint id={from} />
      <span className="tl-arrow" role="img" aria-label="to">
        →
      </span>
      <Endpoint id={to} />
    </span>
  );
}

export function Connections({ connections }: { connections: readonly Schemas['ChangedConnection'][] }): ReactNode {
  return (
    <StepwiseEach items={byReason(connections)} first={5}>
      {(reason) => (
        <div key={reason.key} className="tl-reason">
          <Why sides={reason.sides} />
          <StepwiseList items={reason.connections} first={8}>
            {({ from, to, ports, uncertain, vacant }) => (
              <li key={`${from} ${to}`} className="tl-spread tl-connection">
                <span>
                  <Pair from={from} to={to} />
                  {vacant && <span className="tl-muted tl-small"> (unused pod addresses)</span>}
                </span>
                <PortList ports={ports} uncertain={uncertain} />
              </li>
            )}
          </StepwiseList>
        </div>
      )}
    </StepwiseEach>
  );
}

function Why({ sides }: Pick<Reason, 'sides'>): ReactNode {
  if (sides.length === 0) return null;
  return (
    <dl className="tl-why">
      {sides.map(({ direction, before, after }) => (
        <Fragment key={direction}>
          <Decisions term={`${direction} before`} decisions={before} />
          <Decisions term={`${direction} after`} decisions={after} />
        </Fragment>
      ))}
    </dl>
  );
}

function Decisions({ term, decisions }: { term: string; decisions: Schemas['Decision'][] }): ReactNode {
  if (decisions.length === 0) return null;
  return (
    <>
      <dt>{term}</dt>
      <dd>
        {decisions.map((decision, index) => (
          <DecidingRule key={index} decision={decision} />
        ))}
      </dd>
    </>
  );
}
