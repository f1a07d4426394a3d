import { Button } from '@patternfly/react-core';
import { type ReactNode, useState } from 'react';
import { api, type Schemas } from '../api/client.ts';
import { useCommand } from '../api/queries.ts';
import { ChangeLink } from './change-list.tsx';
import { Dialog } from './dialog.tsx';
import { ProseField } from './forms.tsx';
import { labelsFor } from './labels.tsx';
import './promotion.css';
import { Time } from './words.tsx';

type Promotion = Schemas['Promotion'];

export const PromotionLabel = labelsFor<Schemas['PromotionStatus']>({
  'under-way': ['Under way', 'blue'],
  stopped: ['Stopped', 'red'],
  completed: ['Completed', 'green'],
  cancelled: ['Cancelled', 'grey'],
  'left-order': ['Left its order', 'grey'],
  'by-hand': ['By hand', 'grey'],
});

const StepLabel = labelsFor<Schemas['PromotionStep']['state']>({
  ahead: ['Not yet', 'grey'],
  'in-review': ['In review', 'blue'],
  'on-its-way': ['Merged', 'purple'],
  'in-force': ['In force', 'green'],
  delivered: ['Delivered', 'green'],
  soaking: ['Soaking', 'teal'],
  queued: ['Queued', 'yellow'],
  blocked: ['Blocked', 'red'],
  conflict: ['Conflict', 'red'],
  rejected: ['Rejected', 'red'],
  withdrawn: ['Withdrawn', 'red'],
  failed: ['Failed', 'red'],
  drifted: ['Drifted', 'red'],
  reverted: ['Reverted', 'red'],
  refused: ['Not carried', 'red'],
});

/** A promotion's clusters in their order, each with how far it is there. */
export function PromotionSteps({ steps }: Pick<Promotion, 'steps'>): ReactNode {
  return (
    <ol className="tl-promotion">
      {steps.map(({ cluster, change, state, soaksUntil, detail }) => (
        <li key={cluster} title={detail}>
          <div>
            <strong>{cluster}</strong> {change !== undefined && <ChangeLink cluster={cluster} id={change} />}
          </div>
          <div>
            <StepLabel value={state} compact />{' '}
            {soaksUntil && (
              <span className="tl-muted tl-small">
                ends <Time at={soaksUntil} />
              </span>
            )}
          </div>
        </li>
      ))}
    </ol>
  );
}

const ACTIONS = {
  resume: {
    words: 'Resume',
    title: 'Resume this promotion?',
    confirm: 'Resume',
    description: 'It goes on through its order from where it stopped. Each cluster still reviews it.',
  },
  cancel: {
    words: 'Stop for good',
    title: 'Stop this promotion for good?',
    confirm: 'Stop for good',
    description:
      'It goes to no further cluster, and holds up no later change. What has merged stays, and an open change stays open.',
  },
} as const;

export function PromotionActions({ promotion: { change, actions } }: { promotion: Promotion }): ReactNode {
  const [chosen, setChosen] = useState<keyof typeof ACTIONS>();
  return (
    <>
      {actions.map((action) => (
        <Button
          key={action}
          variant="link"
          isInline
          aria-label={`${ACTIONS[action].words}: the promotion of change ${change}`}
          onClick={() => setChosen(action)}
        >
          {ACTIONS[action].words}
        </Button>
      ))}
      {chosen && <SteerDialog id={change} action={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}

function SteerDialog(props: { id: number; action: keyof typeof ACTIONS; onClose: () => void }): ReactNode {
  const { id, action, onClose } = props;
  const [reason, setReason] = useState('');
  const params = { path: { id } };
  const command = useCommand(
    () =>
      action === 'cancel'
        ? api.POST('/changes/{id}/promotion/cancel', { params, body: { reason } })
        : api.POST('/changes/{id}/promotion/resume', { params }),
    onClose,
  );
  return (
    <Dialog {...ACTIONS[action]} danger={action === 'cancel'} command={command} onClose={onClose}>
      {action === 'cancel' && <ProseField label="Reason" path="reason" value={reason} onChange={setReason} />}
    </Dialog>
  );
}
