import type { ReactNode } from 'react';
import { effectLists } from '#wording';
import { StepwiseList } from '../../ui/stepwise.tsx';

/** What follows in one cluster from an edit of its tenants or rules. */
export function OwnershipEffects({ effects }: { effects: Parameters<typeof effectLists>[0] }): ReactNode {
  const lists = effectLists(effects);
  if (lists.length === 0) return <p>No tenant or namespace changes.</p>;
  return lists.map(({ title, items, isLoss }) => (
    <div key={title}>
      <strong className={isLoss ? 'tl-warning' : undefined}>{title}</strong>
      <StepwiseList
        items={items}
        first={5}
        find={{ of: `among ${title}`, textOf: String }}
        className="tl-bullets tl-prose"
      >
        {(item) => <li key={item}>{item}</li>}
      </StepwiseList>
    </div>
  ));
}
