import { Button } from '@patternfly/react-core';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { number } from './words.tsx';

const STEP = 50;

interface Props<Item> {
  items: readonly Item[];
  first: number;
  children: (shown: readonly Item[]) => ReactNode;
}

/** The start of a long list that is already in hand, with a button for more of it. */
export function Stepwise<Item>({ items, first, children }: Props<Item>): ReactNode {
  const [limit, setLimit] = useState(first);
  const left = items.length - limit;
  return (
    <>
      {children(items.slice(0, limit))}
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
export function StepwiseList<Item>({ items, first, children, ...list }: ListProps<Item>): ReactNode {
  return (
    <Stepwise items={items} first={first}>
      {(shown) => <ul {...list}>{shown.map(children)}</ul>}
    </Stepwise>
  );
}
