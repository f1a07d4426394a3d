import { Button } from '@patternfly/react-core';
import { type ReactNode, useEffect, useRef } from 'react';
import { fieldInWords, stepCounts, subjectInWords } from '#wording';
import type { Schemas } from '../../api/client.ts';
import { labelsFor } from '../../ui/labels.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Failure } from '../../ui/states.tsx';
import { Stepwise, StepwiseList } from '../../ui/stepwise.tsx';
import { OwnershipEffects } from './ownership-effects.tsx';

type Step = Schemas['ConfigurationStep'];

const ActionLabel = labelsFor<Step['action']>({
  add: ['Add', 'green'],
  change: ['Change', 'yellow'],
  remove: ['Remove', 'red'],
});

/** Removals first, so that none hides behind "Show more". */
const ACTIONS: readonly Step['action'][] = ['remove', 'change', 'add'];

interface Props {
  plan: Schemas['ConfigurationPlan'];
  isPending: boolean;
  error: Error | null;
  onApply: () => void;
}

export function ConfigurationPlan({ plan, isPending, error, onApply }: Props): ReactNode {
  const { applied, steps, effects, kept } = plan;
  const isEmpty = steps.length + effects.length === 0;
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => top.current?.scrollIntoView({ block: 'nearest' }), []);
  return (
    <Panel
      title={applied ? 'Applied' : 'What it would do'}
      summary={
        <div ref={top} role="status">
          {isEmpty ? 'Nothing to change.' : `${stepCounts(steps, applied)}.`}
        </div>
      }
      actions={
        !applied &&
        !isEmpty && (
          <Button
            size="sm"
            variant={steps.some(({ action }) => action === 'remove') ? 'danger' : 'primary'}
            isLoading={isPending}
            isDisabled={isPending}
            onClick={onApply}
          >
            Apply
          </Button>
        )
      }
    >
      <Failure error={error} />
      <StepwiseList
        items={ACTIONS.flatMap((action) => steps.filter((step) => step.action === action))}
        first={20}
        find={{ of: 'steps', textOf: subjectInWords }}
        className="tl-stack"
        aria-label="Steps"
      >
        {(step) => <StepItem key={subjectInWords(step)} step={step} />}
      </StepwiseList>
      {effects.map((here) => (
        <div key={here.cluster} className="tl-stack">
          <h3>
            <strong>What follows in {here.cluster}</strong>
          </h3>
          <OwnershipEffects effects={here} />
        </div>
      ))}
      {kept.length > 0 && (
        <div>
          <h3>
            <strong>Not in the file, and kept</strong>
          </h3>
          <Stepwise items={kept} first={20} find={{ of: 'kept entries', textOf: subjectInWords }}>
            {(shown) => <p className="tl-prose">{shown.map(subjectInWords).join(', ')}</p>}
          </Stepwise>
        </div>
      )}
    </Panel>
  );
}

function StepItem({ step }: { step: Step }): ReactNode {
  return (
    <li>
      <div className="tl-row">
        <ActionLabel compact value={step.action} />
        {subjectInWords(step)}
      </div>
      {step.fields.map((field) => (
        <p key={field.field} className="tl-mono tl-small tl-prose tl-muted">
          {fieldInWords(step, field)}
        </p>
      ))}
    </li>
  );
}
