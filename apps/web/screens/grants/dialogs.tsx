import { type ReactNode, useState } from 'react';
import { api, type Schemas } from '../../api/client.ts';
import { useCommand } from '../../api/queries.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { CheckField, ProseField, TextField } from '../../ui/forms.tsx';
import { endOfDay } from '../../ui/words.tsx';
import { Ending } from './ending.tsx';

type Action = Schemas['GrantAction'];

interface Props {
  grant: Schemas['GrantDetails'];
  onClose: () => void;
}

export const VERBS: Record<Action, string> = {
  'approve-extension': 'Approve the extension',
  'decline-extension': 'Decline the extension',
  'withdraw-extension': 'Withdraw the extension',
  extend: 'Extend',
  revoke: 'End it now',
};

export function GrantDialog({ action, ...props }: Props & { action: Action }): ReactNode {
  if (action === 'revoke') return <Revoking {...props} />;
  return action === 'extend' ? <Extending {...props} /> : <Answering action={action} {...props} />;
}

function Revoking({ grant, onClose }: Props): ReactNode {
  const [reason, setReason] = useState('');
  const params = { path: { id: grant.id } };
  const command = useCommand(() => api.POST('/grants/{id}/revoke', { params, body: { reason } }), onClose);
  return (
    <Dialog
      title={`End grant ${grant.id} now`}
      description="It is removed at once, with no review. To get it back, ask again."
      confirm={VERBS.revoke}
      danger
      wide
      command={command}
      onClose={onClose}
    >
      <Ending grant={grant} />
      <ProseField label="Why?" path="reason" required value={reason} onChange={setReason} />
    </Dialog>
  );
}

function Extending({ grant, onClose }: Props): ReactNode {
  const [[day, setDay], [forGood, setForGood], [reason, setReason]] = [useState(''), useState(false), useState('')];
  const params = { path: { id: grant.id } };
  const command = useCommand(
    () => api.POST('/grants/{id}/extend', { params, body: { until: forGood ? null : endOfDay(day), reason } }),
    onClose,
  );
  return (
    <Dialog
      title={`Extend grant ${grant.id}`}
      description="Those who may approve the access must approve this too. Until they have, it ends as planned."
      confirm="Send for approval"
      command={command}
      onClose={onClose}
    >
      <TextField
        label="Until"
        path="until"
        required={!forGood}
        disabled={forGood}
        input={{ type: 'date', min: grant.until?.slice(0, 10), max: '9999-12-30' }}
        value={day}
        onChange={setDay}
      />
      <CheckField label="Keep it for good" value={forGood} onChange={setForGood} />
      <ProseField label="Why is it still needed?" path="reason" required value={reason} onChange={setReason} />
    </Dialog>
  );
}

const OUTCOMES = {
  'approve-extension': 'granted',
  'decline-extension': 'declined',
  'withdraw-extension': 'withdrawn',
} as const;

function Answering({ grant, action, onClose }: Props & { action: keyof typeof OUTCOMES }): ReactNode {
  const [comment, setComment] = useState('');
  // The page follows the server, so the extension is the one that was there when the button was pressed.
  const [number] = useState(grant.extension?.number);
  const outcome = OUTCOMES[action];
  const params = { path: { id: grant.id } };
  const command = useCommand(
    () => api.POST('/grants/{id}/answer-extension', { params, body: { outcome, comment, number } }),
    onClose,
  );
  const declines = outcome === 'declined';
  return (
    <Dialog title={VERBS[action]} confirm={VERBS[action]} danger={declines} command={command} onClose={onClose}>
      <ProseField label={declines ? 'Why not?' : 'Comment'} required={declines} value={comment} onChange={setComment} />
    </Dialog>
  );
}
