import { Table, Tbody, Td, Th, Thead, Tr } from '@patternfly/react-table';
import type { ReactNode } from 'react';
import type { Item, SearchablePath } from '../api/queries.ts';
import { PagedList, type PagedListProps } from './paged-list.tsx';
import { Loaded, type LoadedProps } from './states.tsx';
import { Stepwise } from './stepwise.tsx';

const FIRST_ROWS = 20;

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  keyOf: (row: Row) => string | number;
  /** Each heading with its cell. */
  columns: Record<string, (row: Row) => ReactNode>;
  actions?: (row: Row) => ReactNode;
}

/** In a narrow window, each row becomes a list of headings and cells. */
export function DataTable<Row>({ label, rows, keyOf, columns, actions }: Props<Row>): ReactNode {
  return (
    <Table aria-label={label} variant="compact" role="table" className="tl-table">
      <Thead>
        <Tr>
          {Object.keys(columns).map((heading) => (
            <Th key={heading} modifier="nowrap">
              {heading}
            </Th>
          ))}
          {actions && <Th screenReaderText="Actions" />}
        </Tr>
      </Thead>
      <Tbody>
        {rows.map((row) => (
          <Tr key={keyOf(row)}>
            {Object.entries(columns).map(([heading, cell]) => (
              <Td key={heading} dataLabel={heading}>
                <div>{cell(row)}</div>
              </Td>
            ))}
            {actions && (
              <Td modifier="fitContent">
                <div className="tl-table-actions">{actions(row)}</div>
              </Td>
            )}
          </Tr>
        ))}
      </Tbody>
    </Table>
  );
}

type QueryProps<Row> = Omit<Props<Row>, 'rows'> & Omit<LoadedProps<Row[]>, 'children'>;

/** The same for the rows that a query gives. */
export function QueryTable<Row>({ query, empty, ...table }: QueryProps<Row>): ReactNode {
  return (
    <Loaded query={query} empty={empty}>
      {(rows) => <DataTable rows={rows} {...table} />}
    </Loaded>
  );
}

/** The same for named things that come all at once. They are paged, and searched by name, in the browser. */
export function NamedTable<Row extends { name: string }>({
  query,
  empty,
  ...table
}: Omit<QueryProps<Row>, 'keyOf'>): ReactNode {
  const nameOf = ({ name }: Row): string => name;
  return (
    <Loaded query={query} empty={empty}>
      {(rows) => (
        <Stepwise items={rows} first={FIRST_ROWS} find={{ of: table.label.toLowerCase(), textOf: nameOf }}>
          {(shown) => <DataTable rows={shown} keyOf={nameOf} {...table} />}
        </Stepwise>
      )}
    </Loaded>
  );
}

type PagedProps<Path extends SearchablePath> = Omit<Props<Item<Path>>, 'rows'> & Omit<PagedListProps<Path>, 'children'>;

/** The same for a list that the server pages and searches. */
export function PagedTable<Path extends SearchablePath>({
  of,
  path,
  params,
  empty,
  ...table
}: PagedProps<Path>): ReactNode {
  return <PagedList {...{ of, path, params, empty }}>{(rows) => <DataTable rows={rows} {...table} />}</PagedList>;
}
