import { Button } from '@patternfly/react-core';
import { type ReactNode, useState } from 'react';
import { api, type Schemas } from '../../api/client.ts';
import { useCommand } from '../../api/queries.ts';
import { Form, ProseField } from '../../ui/forms.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Failure } from '../../ui/states.tsx';
import { Time } from '../../ui/words.tsx';

const DEEDS: Record<Schemas['Activity']['kind'], string> = {
  submitted: 'proposed this',
  revised: 'revised it',
  commented: 'commented',
  approved: 'approved it',
  'changes-requested': 'requested changes',
  'approvals-dismissed': 'dismissed the approvals',
  waived: 'waived a finding',
  'objections-lapsed': 'dropped a request for changes',
  'waivers-lapsed': 'dropped waivers that no longer applied',
  'emergency-declared': 'declared an emergency',
  'emergency-lapsed': 'called off the emergency merge',
  'emergency-reviewed': 'reviewed the emergency merge',
  rejected: 'rejected it',
  withdrawn: 'withdrew it',
  merged: 'merged it',
  'evaluation-requested': 'asked for another evaluation',
  expired: 'noted that it has expired',
};

export function Discussion({ change: { id, activity, actions } }: { change: Schemas['Change'] }): ReactNode {
  const [comment, setComment] = useState('');
  const command = useCommand(
    () => api.POST('/changes/{id}/comment', { params: { path: { id } }, body: { comment } }),
    () => setComment(''),
  );
  return (
    <Panel title="Discussion">
      <ol className="tl-timeline">
        {activity.map(({ kind, by, at, text }, index) => (
          <li key={index} data-kind={kind}>
            <strong>{by === 'system' ? 'Tierline' : by}</strong> {DEEDS[kind]}{' '}
            <span className="tl-muted tl-small">
              <Time at={at} />
            </span>
            {text && <p className="tl-prose">{text}</p>}
          </li>
        ))}
      </ol>
      {actions.includes('comment') && (
        <Form className="tl-tight-form" onSubmit={() => command.mutate()}>
          <ProseField label="Add a comment" value={comment} onChange={setComment} />
          <Failure error={command.error} />
          <div>
            <Button type="submit" variant="secondary" isDisabled={!comment.trim() || command.isPending}>
              Comment
            </Button>
          </div>
        </Form>
      )}
    </Panel>
  );
}
