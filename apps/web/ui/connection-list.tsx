import type { ReactNode } from 'react';
import type { Schemas } from '../api/client.ts';
import { Pair } from './impact/connections.tsx';
import { PortList } from './network.tsx';
import { StepwiseList } from './stepwise.tsx';

/** A few connections under a heading, inside a notice. It stays away if there are none. */
export function ConnectionList(props: { title: string; connections: readonly Schemas['Connection'][] }): ReactNode {
  const { title, connections } = props;
  if (connections.length === 0) return null;
  return (
    <div className="tl-connection-list">
      <strong>{title}</strong>
      <StepwiseList items={connections} first={5}>
        {({ from, to, ports, uncertain }, index) => (
          <li key={index} className="tl-row">
            <Pair from={from} to={to} /> <PortList ports={ports} uncertain={uncertain} />
          </li>
        )}
      </StepwiseList>
    </div>
  );
}
