import { type ChangedConnection, groupBy, type Half, type ImpactListing, type ImpactSummary, listsAny } from '#engine';
import type { ListedEntry, PotentialListing } from '#engine';
import { decisionWords, portWords } from './connections.ts';
import { markdownHeader, markdownRow } from './markdown.ts';
import { counted } from './text.ts';

const VACANT = '(unused pod addresses)';

interface Row {
  readonly from: string;
  readonly to: string;
  readonly ports: string;
  readonly before: string;
  readonly after: string;
}

const HALVES = ['opened', 'closed'] as const;

export const REPLICAS_TITLE = "Between a workload's own replicas, which are not counted above";

/** For the body of a pull request. */
export function impactMarkdown(impact: ImpactSummary): string[] {
  const replicas = replicaTable(impact);
  if (!listsAny(impact)) return ['### Network impact', '', 'No connection opens or closes.'];
  const halves = HALVES.flatMap((half) =>
    section(
      `${half === 'opened' ? 'Opens' : 'Closes'} ${counted(impact.total[half], 'connection')}`,
      ['From', 'To', 'Ports', 'Before', 'After'],
      impactRows(impact[half]).map(({ from, to, ports, before, after }) => [from, to, ports, before, after]),
      remainder(impact, half),
    ),
  );
  const own = section(REPLICAS_TITLE, ['Change', 'Workload', 'Ports', 'Before', 'After'], replicas.rows, replicas.rest);
  return ['### Network impact', ...halves, ...(replicas.rows.length + replicas.rest.length > 0 ? own : [])];
}

function section(title: string, header: string[], rows: string[][], rest: string[]): string[] {
  const table = rows.length > 0 ? ['', ...markdownHeader(header), ...rows.map(markdownRow)] : [];
  return ['', `**${title}**`, ...table, ...rest.flatMap((line) => ['', line])];
}

/** Each row has the change, the workload, the ports, and what decides before and after. */
export function replicaTable({ replicas }: ImpactSummary): { rows: string[][]; rest: string[] } {
  if (!replicas) return { rows: [], rest: [] };
  const rows = HALVES.flatMap((half) =>
    impactRows(replicas[half]).map(({ to, ports, before, after }) => [
      half === 'opened' ? 'opens' : 'closes',
      to,
      ports,
      before,
      after,
    ]),
  );
  return { rows, rest: notShown(replicas.total.opened + replicas.total.closed - rows.length) };
}

/** The same impact, with at most `limit` connections in each list. A list that is cut shows no entry in full. */
export function cutShort<Summary extends ImpactSummary & { potential?: PotentialListing }>(
  impact: Summary,
  limit: number,
): Summary {
  const cut = ({ opened, closed, total }: ImpactListing): ImpactListing => ({
    opened: opened.slice(0, limit),
    closed: closed.slice(0, limit),
    total,
  });
  const listing = cut(impact);
  const beside = (potential: PotentialListing, half: Half): readonly ListedEntry[] =>
    listing[half].length < listing.total[half]
      ? potential[half].map(({ shown: _shown, ...entry }) => entry)
      : potential[half];
  const { replicas, potential } = impact;
  return {
    ...impact,
    ...listing,
    replicas: replicas && cut(replicas),
    potential: potential && { ...potential, opened: beside(potential, 'opened'), closed: beside(potential, 'closed') },
  };
}

export function remainder(impact: ImpactSummary, half: Half): string[] {
  return notShown(impact.total[half] - impact[half].length);
}

function notShown(more: number): string[] {
  return more > 0 ? [`and ${more.toLocaleString('en')} more, not shown`] : [];
}

/** Nodes that fare alike share a row: a cluster has many, and a reader wants the workloads. */
export function impactRows(connections: readonly ChangedConnection[]): Row[] {
  const isNode = (end: string): boolean => end.startsWith('node:');
  const rows = connections.map((it): Row => ({
    from: it.vacant === 'from' ? `${it.from} ${VACANT}` : it.from,
    to: it.vacant === 'to' ? `${it.to} ${VACANT}` : it.to,
    ports: portWords(it),
    before: decisionWords(it.before),
    after: decisionWords(it.after),
  }));
  const anonymous = (row: Row, name: string): Row => ({
    ...row,
    from: isNode(row.from) ? name : row.from,
    to: isNode(row.to) ? name : row.to,
  });
  return [...groupBy(rows, (row) => JSON.stringify(anonymous(row, 'node:'))).values()].flatMap((alike) =>
    alike.length > 2 ? anonymous(alike[0], counted(alike.length, 'node')) : alike,
  );
}
