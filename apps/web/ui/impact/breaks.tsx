import { Label } from '@patternfly/react-core';
import type { ReactNode } from 'react';
import { leadingBreaks } from '#wording';
import type { Schemas } from '../../api/client.ts';
import { Copyable } from '../copyable.tsx';
import { Panel } from '../screen.tsx';
import { StepwiseList } from '../stepwise.tsx';

/** In lines. A longer one starts folded, so that it does not push the other breaks out of sight. */
const SHORT_RULE = 10;

const FIND = {
  of: 'breaks',
  textOf: ({ title, causes }: ReturnType<typeof leadingBreaks>['groups'][number]): string =>
    [title, ...causes.map(({ words }) => words)].join('\n'),
};

/** What stops working, with the rules that mend it. */
export function Breaks({ impact }: { impact: Pick<Schemas['Impact'], 'breaks' | 'moreBreaks'> }): ReactNode {
  const { groups, rest } = leadingBreaks(impact, Infinity);
  if (groups.length === 0) return null;
  return (
    <Panel title="What this breaks" summary={rest[0]} flush>
      <StepwiseList items={groups} first={5} find={FIND} className="tl-list">
        {({ title, sure, causes }, position) => (
          <li key={title} className="tl-lines tl-finding">
            <p>
              <Label isCompact color={sure ? 'red' : 'yellow'}>
                {sure ? 'Breaks' : 'May break'}
              </Label>{' '}
              <strong>{title}</strong>
            </p>
            <StepwiseList items={causes} first={3} className="tl-lines">
              {({ words, mend }, i) => (
                <li key={words} className="tl-lines">
                  <p>{words}</p>
                  {mend && (
                    <details open={position + i === 0 && mend.lines.length <= SHORT_RULE}>
                      <summary>{mend.where}</summary>
                      <Copyable text={`${mend.lines.join('\n')}\n`} label="The rule that mends it" />
                    </details>
                  )}
                </li>
              )}
            </StepwiseList>
          </li>
        )}
      </StepwiseList>
    </Panel>
  );
}
