import type { ReactNode } from 'react';
import { coverageWords } from '#wording';
import type { Schemas } from '../../api/client.ts';
import { Caveats } from '../../ui/caveats.tsx';
import { Pair } from '../../ui/impact/connections.tsx';
import { PolicyLink } from '../../ui/links.tsx';
import { Stepwise } from '../../ui/stepwise.tsx';
import { DataTable } from '../../ui/table.tsx';
import { number, Time } from '../../ui/words.tsx';
import '../../ui/impact/impact.css';

type Seen = Pick<Schemas['KeptFlow'], 'from' | 'to' | 'protocol' | 'port'>;

interface FlowTableProps<Row> {
  label: string;
  rows: readonly Row[];
  /** Where the server cut the list short. */
  total?: number;
  first?: number;
  /** The page searches it on the server. */
  isSearched?: boolean;
  columns: Record<string, (row: Row) => ReactNode>;
  actions?: (row: Row) => ReactNode;
}

export function FlowTable<Row extends Seen>({
  rows,
  total = 0,
  first = 50,
  isSearched,
  columns,
  ...table
}: FlowTableProps<Row>): ReactNode {
  return (
    <>
      <Stepwise
        items={rows}
        first={first}
        find={isSearched ? undefined : { of: 'ends', textOf: ({ from, to }) => `${from} ${to}` }}
      >
        {(shown) => (
          <DataTable
            {...table}
            rows={shown}
            keyOf={(row) => shown.indexOf(row)}
            columns={{
              Connection: ({ from, to }) => <Pair from={from} to={to} />,
              Port: ({ protocol, port }) => <span className="tl-unbroken">{`${protocol} ${port}`}</span>,
              ...columns,
            }}
          />
        )}
      </Stepwise>
      {total > rows.length && (
        <p className="tl-more tl-muted">
          These are the first {number(rows.length)} of {number(total)}. Choose a namespace to see the others.
        </p>
      )}
    </>
  );
}

export function Sighting({ count, last }: { count: number; last: string | null }): ReactNode {
  return (
    <>
      <span className="tl-unbroken">{count === 1 ? 'Once' : `${number(count)} times`}</span>
      {last && (
        <span className="tl-muted">
          , last <Time at={last} />
        </span>
      )}
    </>
  );
}

export function Deciding({ deciding }: { deciding: Schemas['Deciding'] }): ReactNode {
  const { direction, decidedBy, policy, rule } = deciding;
  const side = <span className="tl-muted">{direction === 'egress' ? 'Leaving: ' : 'Arriving: '}</span>;
  if (!policy) {
    const words = { network: 'another team’s policy', firewall: 'an egress firewall' }[decidedBy as string];
    return (
      <>
        {side}
        {words ?? 'no rule applies'}
      </>
    );
  }
  return (
    <>
      {side}
      <PolicyLink id={policy} /> <span className="tl-muted">{rule ? `rule ${rule}` : 'has no rule for it'}</span>
    </>
  );
}

/** What an answer rests on. It goes with each, since unseen is not unused. */
export function Grounds({ traffic, caveats }: Pick<Schemas['SeenDrops'], 'traffic' | 'caveats'>): ReactNode {
  return (
    <>
      <p className="tl-muted tl-small">{coverageWords(traffic).join(' ')}</p>
      <Caveats caveats={caveats} />
    </>
  );
}
