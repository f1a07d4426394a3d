// The ways to list one half of an impact. Each says, ahead of its rows, if it leaves anything out.
import { useQuery, type UseQueryOptions } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client.ts';
import { namespaceOf } from '../network.tsx';
import { Empty, Loaded } from '../states.tsx';
import { counted, number } from '../words.tsx';
import { Connections } from './connections.tsx';
import { RollUp } from './roll-up.tsx';

type Impact = Schemas['Impact'];
type Ends = { from: string; to: string };
type Row = Schemas['NamespaceConnection'];

type Side = 'opened' | 'closed';
/** Fetches the part of the impact from or to a namespace, which a truncated impact may not list. */
export type Between = (ends: Partial<Ends>) => UseQueryOptions<Impact>;

const OUTSIDE = '(outside)';

interface Props {
  impact: Impact;
  side: Side;
  between?: Between;
  search?: string;
}

export function ByRule({ impact, side, search = '' }: Props): ReactNode {
  const connections = impact[side].filter(matching(search));
  return (
    <>
      <CutShort listed={impact[side].length} total={impact.total[side]} />
      {connections.length === 0 && <NoMatch />}
      <Connections connections={connections} />
    </>
  );
}

export function ByNamespace(props: Props): ReactNode {
  const { impact, side, search = '' } = props;
  const { truncated, byDestination, [side]: all } = impact.byNamespace;
  const whole = byDestination?.[side];
  if (whole) return <ByDestination {...props} whole={whole} />;
  const rows = all.filter(matching(search));
  return (
    <>
      {/* An impact that an earlier version stored has nothing to put in the place of rows that were cut. */}
      {truncated && !byDestination && <CutShort listed={pairsIn(all)} total={impact.total[side]} />}
      {rows.length === 0 && <NoMatch />}
      <NamespacePairs {...props} rows={rows} />
    </>
  );
}

function ByDestination({ whole, ...props }: Props & { whole: Schemas['ByDestination'] }): ReactNode {
  const { search = '' } = props;
  const into = whole.to
    .filter(({ to }) => to.includes(search))
    .map((row) => ({ ...row, from: counted(row.sources, 'namespace') }));
  const outOf = whole.from
    .filter((from) => search !== '' && from.includes(search))
    .map((from) => ({ from, to: 'its destinations' }));
  return (
    <>
      <p className="tl-impact-note">
        From {counted(whole.from.length, 'namespace')} to {number(whole.to.length)}. The rows below cover them all, by
        destination. Filter by a name to see one as a source.
      </p>
      {into.length + outOf.length === 0 && <NoMatch />}
      <RollUp rows={into}>{({ to, pairs }) => <OneEnd {...props} end={{ to }} total={pairs} />}</RollUp>
      <RollUp rows={outOf}>{({ from }) => <OneEnd {...props} end={{ from }} />}</RollUp>
    </>
  );
}

function OneEnd({ end, total, impact, side, between }: Props & { end: Partial<Ends>; total?: number }): ReactNode {
  const rows = impact.byNamespace[side].filter(({ from, to }) => from === end.from || to === end.to);
  const isComplete = pairsIn(rows) === total;
  if (between && !isComplete) {
    return (
      <Fetched options={between(end)}>{(part) => <ByNamespace impact={part} side={side} between={between} />}</Fetched>
    );
  }
  return (
    <>
      {!isComplete && <CutShort listed={pairsIn(rows)} total={total} />}
      <NamespacePairs impact={impact} side={side} between={between} rows={rows} />
    </>
  );
}

function NamespacePairs({ rows, ...props }: Props & { rows: Row[] }): ReactNode {
  return <RollUp rows={rows}>{(row) => <Inside {...props} row={row} />}</RollUp>;
}

function Inside({ impact, between, side, row: { from, to, pairs } }: Props & { row: Row }): ReactNode {
  const listed = impact[side].filter((it) => groupOf(it.from) === from && groupOf(it.to) === to);
  // The outside counts as one pair but may be several connections, so comparing the counts cannot show truncation.
  const isComplete =
    impact[side].length === impact.total[side] || (listed.length === pairs && from !== OUTSIDE && to !== OUTSIDE);
  if (between && !isComplete) {
    return <Fetched options={between({ from, to })}>{(part) => <ByRule impact={part} side={side} />}</Fetched>;
  }
  return (
    <>
      {!isComplete && <CutShort listed={listed.length} total={listed.length < pairs ? pairs : undefined} />}
      <Connections connections={listed} />
    </>
  );
}

function Fetched(props: { options: UseQueryOptions<Impact>; children: (part: Impact) => ReactNode }): ReactNode {
  return <Loaded query={useQuery(props.options)}>{props.children}</Loaded>;
}

export function CutShort({ listed, total }: { listed: number; total?: number }): ReactNode {
  if (total !== undefined && listed >= total) return null;
  return (
    <p className="tl-impact-note" data-cut>
      {total === undefined
        ? 'This list may be cut short.'
        : `This list is cut short: it covers ${number(listed)} of ${counted(total, 'connection')}.`}{' '}
      The rest may have other ends, ports and rules.
    </p>
  );
}

function NoMatch(): ReactNode {
  return <Empty title="Nothing that is listed matches" />;
}

function matching(search: string): (ends: Ends) => boolean {
  return ({ from, to }) => from.includes(search) || to.includes(search);
}

function pairsIn(rows: readonly Row[]): number {
  return rows.reduce((sum, { pairs }) => sum + pairs, 0);
}

function groupOf(endpoint: string): string {
  return namespaceOf(endpoint) ?? (endpoint.startsWith('node:') ? '(nodes)' : OUTSIDE);
}
