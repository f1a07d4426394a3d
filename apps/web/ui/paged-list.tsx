import { type ReactNode, useState } from 'react';
import { type Item, type Params, type SearchablePath, usePages } from '../api/queries.ts';
import { FindBar, WORTH_SEARCHING } from './find-field.tsx';
import { Empty, Loaded } from './states.tsx';

export interface PagedListProps<Path extends SearchablePath> {
  /** What it lists, such as "users". */
  of: string;
  path: Path;
  params: Params<Path>;
  /** Shown in place of a list that is empty without a search. */
  empty?: ReactNode;
  children: (items: Item<Path>[]) => ReactNode;
}

/** A list that the server pages and searches. It has a search field once it is long. */
export function PagedList<Path extends SearchablePath>({
  of,
  path,
  params,
  empty,
  children,
}: PagedListProps<Path>): ReactNode {
  const [search, setSearch] = useState<string>();
  const query = usePages(path, { ...params, query: { ...params.query, search } });
  const isLong = query.hasNextPage || (query.data?.length ?? 0) > WORTH_SEARCHING;
  // The field must outlast a cleared search, whose last answer shows until the whole list is back.
  const [wasSearched, setWasSearched] = useState(false);
  const find = (text: string | undefined): void => {
    setWasSearched(true);
    setSearch(text);
  };
  return (
    <>
      {(isLong || wasSearched) && <FindBar of={of} value={search} onChange={find} />}
      <Loaded query={query} empty={search ? <Empty title="Nothing matches" /> : empty}>
        {children}
      </Loaded>
    </>
  );
}
