import type { ReactNode } from 'react';
import { queryClient } from '../../api/cache.ts';
import { api, type Schemas } from '../../api/client.ts';
import { get, useCommand } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { bindFields, ProseField, TextField } from '../../ui/forms.tsx';
import { useOpenChange } from '../../ui/links.tsx';
import { Notice } from '../../ui/states.tsx';
import { contentOf, type Draft } from './draft.ts';

interface Props {
  draft: Draft;
  start: Draft;
  revising?: Schemas['Change'];
  blocked: boolean;
  onEdit: (fields: Partial<Draft>) => void;
  onSubmitted: () => void;
  onClose: () => void;
}

/** An ISO time as a `datetime-local` input takes it. */
function localTime(iso: string): string {
  if (!iso) return '';
  const date = new Date(iso);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function SubmitDialog({ draft, start, revising, blocked, onEdit, onSubmitted, onClose }: Props): ReactNode {
  const { name: cluster, settings } = useCluster();
  const openChange = useOpenChange();
  const { title, description, expiresAt, version, rebasedFrom, unresolved } = draft;
  const bind = bindFields(draft, onEdit);

  const submit = (): Promise<{ data?: Schemas['Change'] }> => {
    if (!revising) {
      const body = { title, description, expiresAt: expiresAt || undefined, rebasedFrom, ...contentOf(draft) };
      return api.POST('/clusters/{cluster}/changes', { params: { path: { cluster } }, body });
    }
    // Without a base revision, the server keeps a clash as a conflict.
    const content = { ...contentOf(draft), rebasedFrom, ...(unresolved && { baseRevision: undefined }) };
    const rewritten =
      draft.text !== start.text || content.delete.join() !== start.remove.join() || revising.conflicts.length > 0;
    const body = { title, description, version, expiresAt: expiresAt || null, ...(rewritten && content) };
    return api.POST('/changes/{id}/revise', { params: { path: { id: revising.id } }, body });
  };
  const command = useCommand(submit, async (change) => {
    // First, since the user may leave while the change's page is still loading.
    onSubmitted();
    queryClient.setQueryData(get('/changes/{id}', { path: { id: change.id } }).queryKey, change);
    await openChange(change);
  });

  return (
    <Dialog
      title="Submit for review"
      description={revising && revising.approvals.length > 0 && 'Revising dismisses the approvals given so far.'}
      confirm="Submit"
      command={command}
      onClose={onClose}
    >
      {blocked && (
        <Notice variant="warning" title="It will be blocked until its errors and conflicts are dealt with." />
      )}
      <TextField label="Title" required {...bind('title')} input={{ maxLength: 200 }} />
      <ProseField label="Why it is needed" {...bind('description')} />
      <TextField
        label="Expires"
        help={`At this time Tierline ${settings.review.autoExpire ? 'undoes it, with no further review' : 'submits its revert for review'}. Leave it empty for a lasting change.`}
        value={localTime(expiresAt)}
        onChange={(typed) => onEdit({ expiresAt: typed && new Date(typed).toISOString() })}
        input={{ type: 'datetime-local', max: '9999-12-30T00:00' }}
      />
    </Dialog>
  );
}
