import { type ReactNode, useState } from 'react';
import type { Schemas } from '../../api/client.ts';
import { PortList } from '../network.tsx';
import { StepwiseEach } from '../stepwise.tsx';
import { number } from '../words.tsx';
import { Pair } from './connections.tsx';

/** A row that only opens into further rows has no ports and no count. */
type Row = Pick<Schemas['NamespaceConnection'], 'from' | 'to'> & Partial<Schemas['NamespaceConnection']>;

interface Props<One extends Row> {
  rows: readonly One[];
  /** What an open row shows. */
  children: (row: One) => ReactNode;
}

/** Rows that each stand for many connections, the largest first. */
export function RollUp<One extends Row>({ rows, children }: Props<One>): ReactNode {
  const sorted = rows.toSorted((a, b) => (b.pairs ?? 0) - (a.pairs ?? 0));
  const most = sorted[0]?.pairs ?? 1;
  return (
    <StepwiseEach items={sorted} first={8}>
      {(row) => (
        <RolledRow key={`${row.from} ${row.to}`} row={row} most={most}>
          {() => children(row)}
        </RolledRow>
      )}
    </StepwiseEach>
  );
}

function RolledRow({ row, most, children }: { row: Row; most: number; children: () => ReactNode }): ReactNode {
  const { from, to, ports, uncertain, pairs } = row;
  const [open, setOpen] = useState(false);
  return (
    <details className="tl-rolled" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span className="tl-spread tl-connection">
          <Pair from={from} to={to} />
          {ports && <PortList ports={ports} uncertain={uncertain} />}
        </span>
        {pairs !== undefined && (
          <span className="tl-share">
            {number(pairs)}
            <span style={{ width: `${(100 * pairs) / most}%` }} />
          </span>
        )}
      </summary>
      {open && <div>{children()}</div>}
    </details>
  );
}
