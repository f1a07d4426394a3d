import { type ReactNode, useState } from 'react';
import { effectOf } from '#wording';
import { api, type Schemas } from '../../api/client.ts';
import { useCommand } from '../../api/queries.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { ProseField } from '../../ui/forms.tsx';
import { useOpenChange } from '../../ui/links.tsx';
import { Notice } from '../../ui/states.tsx';

type Change = Schemas['Change'];
type Action = Exclude<Schemas['ChangeAction'], 'comment' | 'revise'>;

export interface Intent {
  action: Action;
  finding?: Schemas['Finding'];
}

interface Given {
  params: { path: { id: number } };
  text: string;
  digest?: string;
  fingerprint: string;
}

interface ActionWording {
  name: string;
  explain: (change: Change, finding?: Schemas['Finding']) => string;
  field?: { label: string; required?: true };
  danger?: true;
  send: (given: Given) => Promise<{ data?: Change }>;
}

export const ACTION_WORDING: Record<Action, ActionWording> = {
  approve: {
    name: 'Approve',
    explain: (change) =>
      `This change ${effectOf(change.impact)}. It merges once it has all its approvals. Yours lapses if its policies, potential or findings change, or if relabelling widens it.`,
    field: { label: 'Comment' },
    send: ({ params, text, digest }) =>
      api.POST('/changes/{id}/approve', { params, body: { digest, comment: text || undefined } }),
  },
  'request-changes': {
    name: 'Request changes',
    explain: () => 'The change stays open, but cannot merge while your request stands.',
    field: { label: 'What should change', required: true },
    send: ({ params, text }) => api.POST('/changes/{id}/request-changes', { params, body: { comment: text } }),
  },
  waive: {
    name: 'Waive',
    explain: (_, finding) => `${finding?.message} A waiver covers this one finding, and lapses if the finding changes.`,
    field: { label: 'Reason', required: true },
    send: ({ params, text, digest, fingerprint }) =>
      api.POST('/changes/{id}/waive', { params, body: { fingerprint, digest, reason: text } }),
  },
  reject: {
    name: 'Reject',
    explain: () => 'This closes the change for good. To let its author mend it, request changes instead.',
    field: { label: 'Reason' },
    danger: true,
    send: ({ params, text }) => api.POST('/changes/{id}/reject', { params, body: { reason: text || undefined } }),
  },
  withdraw: {
    name: 'Withdraw',
    explain: () => 'This closes the change for good.',
    field: { label: 'Reason' },
    danger: true,
    send: ({ params, text }) => api.POST('/changes/{id}/withdraw', { params, body: { reason: text || undefined } }),
  },
  'emergency-merge': {
    name: 'Emergency merge',
    explain: (change) =>
      `This change ${effectOf(change.impact)}. It merges now, without approvals or waivers, and stays flagged until someone else reviews it.`,
    field: { label: 'Reason', required: true },
    danger: true,
    send: ({ params, text, digest }) =>
      api.POST('/changes/{id}/emergency-merge', { params, body: { digest, reason: text } }),
  },
  'emergency-review': {
    name: 'Mark as reviewed',
    explain: () => 'This clears the flag on the emergency merge. If it should not stay, revert it as well.',
    field: { label: 'What you found', required: true },
    send: ({ params, text }) => api.POST('/changes/{id}/emergency-review', { params, body: { comment: text } }),
  },
  evaluate: {
    name: 'Evaluate again',
    explain: () => 'This tries the same policies once more, on the cluster as it is now.',
    send: ({ params }) => api.POST('/changes/{id}/evaluate', { params }),
  },
  revert: {
    name: 'Revert',
    explain: () => 'This proposes a new change that puts back what this one replaced. It is reviewed like any other.',
    send: ({ params }) => api.POST('/changes/{id}/revert', { params, body: {} }),
  },
};

interface Props {
  change: Change;
  /** The server has another version than `change`, which is the one on the page. */
  moved: boolean;
  intent: Intent;
  text: string;
  onType: (text: string) => void;
  onClose: () => void;
}

export function ActionDialog({ change, moved, intent: { action, finding }, text, onType, onClose }: Props): ReactNode {
  const { name, explain, field, danger, send } = ACTION_WORDING[action];
  // As it was when the dialog opened, whatever the page has come to show behind it.
  const [{ digest }] = useState(change);
  const openChange = useOpenChange();
  const command = useCommand(
    () => send({ params: { path: { id: change.id } }, text, digest, fingerprint: finding?.fingerprint ?? '' }),
    async (result) => {
      onType('');
      onClose();
      if (result.id !== change.id) await openChange(result);
    },
  );
  return (
    <Dialog
      title={`${name}: ${finding?.rule ?? `change ${change.id}`}`}
      description={explain(change, finding)}
      confirm={name}
      danger={danger}
      command={command}
      onClose={onClose}
    >
      {moved && (
        <Notice variant="warning" title="This change is no longer as the page shows it. Cancel, and read it again." />
      )}
      {field && <ProseField {...field} value={text} onChange={onType} />}
    </Dialog>
  );
}
