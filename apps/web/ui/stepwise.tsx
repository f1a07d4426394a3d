import { Button } from '@patternfly/react-core';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { FindBar, WORTH_SEARCHING } from './find-field.tsx';
import { Empty } from './states.tsx';
import { number } from './words.tsx';

const STEP = 50;

interface Props<Item> {
  items: readonly Item[];
  first: number;
  /** Gives it a search field once it is long: what it lists, and the text in which each item is searched. */
  find?: { of: string; textOf: (item: Item) => string };
  children: (shown: readonly Item[]) => ReactNode;
}

/** The start of a long list that is already in hand, with a button for more of it. */
export function Stepwise<Item>({ items: all, first, find, children }: Props<Item>): ReactNode {
  const [limit, setLimit] = useState(first);
  const [search, setSearch] = useState<string>();
  const items = find && search ? all.filter((it) => find.textOf(it).toLowerCase().includes(search.toLowerCase())) : all;
  const left = items.length - limit;
  return (
    <>
      {find && (search || all.length > WORTH_SEARCHING) && <FindBar of={find.of} value={search} onChange={setSearch} />}
      {search && items.length === 0 ? <Empty title="Nothing matches" /> : children(items.slice(0, limit))}
      {left > 0 && (
        <div className="tl-more">
          <Button variant="link" onClick={() => setLimit(limit + STEP)}>
            {left > STEP ? `Show ${STEP} more of ${number(left)}` : `Show ${left} more`}
          </Button>
        </div>
      )}
    </>
  );
}

type EachProps<Item> = Omit<Props<Item>, 'children'> & { children: (item: Item, index: number) => ReactNode };
type ListProps<Item> = EachProps<Item> & Pick<ComponentProps<'ul'>, 'className' | 'aria-label'>;

/** The same, given each item's element. */
export function StepwiseEach<Item>({ children, ...list }: EachProps<Item>): ReactNode {
  return <Stepwise {...list}>{(shown) => shown.map(children)}</Stepwise>;
}

/** The same as a `ul`, given each item's `li`. */
export function StepwiseList<Item>({ items, first, find, children, ...list }: ListProps<Item>): ReactNode {
  return (
    <Stepwise items={items} first={first} find={find}>
      {(shown) => <ul {...list}>{shown.map(children)}</ul>}
    </Stepwise>
  );
}
