import { Button, Label } from '@patternfly/react-core';
import type { UseMutationResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { readSelector } from '#wording';
import { queryClient } from '../../api/cache.ts';
import { api, type Schemas } from '../../api/client.ts';
import { get, useCommand } from '../../api/queries.ts';
import { useCluster, useMay } from '../../api/session.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { FieldErrors } from '../../ui/field-errors.tsx';
import { type Bind, bindFields, Form, ReadOnly } from '../../ui/forms.tsx';
import { Panel } from '../../ui/screen.tsx';

/** Names typed with commas, spaces or new lines between them. */
export function names(text: string): string[] {
  return [...new Set(text.split(/[\s,]+/).filter(Boolean))];
}

/** A group's name may hold a space, so only commas part them. */
export function groupNames(text: string): string[] {
  return [...new Set(text.split(',').map((name) => name.trim()))].filter(Boolean);
}

/** Nothing for an empty field. */
export function typedSelector(text: string): Schemas['NewTenant']['selector'] {
  return text.trim() ? (readSelector(text) as Schemas['NewTenant']['selector']) : undefined;
}

/** A form's values: `saved`, overlaid with the fields that have been edited. */
export function useFields<Fields extends object>(
  saved: Fields,
): { fields: Fields; edited: Partial<Fields>; bind: Bind<Fields>; reset: () => void } {
  const [edited, setEdited] = useState<Partial<Fields>>({});
  const fields = { ...saved, ...edited };
  return {
    fields,
    edited,
    bind: bindFields(fields, (part) => setEdited((old) => ({ ...old, ...part }))),
    reset: () => setEdited({}),
  };
}

/** `patch` is called on saving, and may throw. */
export function useSaveSettings(
  patch: () => Schemas['SettingsPatch'],
  onSaved: () => void,
): UseMutationResult<Schemas['Cluster'], Error, void> {
  const path = { cluster: useCluster().name };
  return useCommand(
    () => api.PATCH('/clusters/{cluster}/settings', { params: { path }, body: patch() }),
    (cluster) => {
      // The next save builds on these settings, and must not find the old ones.
      queryClient.setQueryData(get('/clusters/{cluster}', { path }).queryKey, cluster);
      onSaved();
    },
  );
}

interface SettingsFormProps {
  title: string;
  summary?: string;
  form: { edited: object; reset: () => void };
  patch: () => Schemas['SettingsPatch'];
  children: ReactNode;
}

/** Some of the cluster's settings. Only an admin can edit them. */
export function SettingsForm({
  title,
  summary,
  form: { edited, reset },
  patch,
  children,
}: SettingsFormProps): ReactNode {
  const mayEdit = useMay('administer');
  const save = useSaveSettings(patch, reset);
  const isEdited = Object.keys(edited).length > 0;
  if (!mayEdit) {
    return (
      <Panel
        className="tl-readable"
        title={title}
        summary={summary}
        actions={<Label isCompact>Only admins edit this</Label>}
      >
        <ReadOnly value>{children}</ReadOnly>
      </Panel>
    );
  }
  return (
    <Panel className="tl-readable" title={title} summary={summary}>
      <Form noValidate={false} onSubmit={() => save.mutate()}>
        <FieldErrors error={save.error}>
          <div className="tl-stack">{children}</div>
        </FieldErrors>
        <div className="tl-row">
          <Button type="submit" isDisabled={!isEdited || save.isPending}>
            Save
          </Button>
          <span role="status" className="tl-muted">
            {save.data && !isEdited && `Saved. The cluster is at revision ${save.data.revision}.`}
          </span>
        </div>
      </Form>
    </Panel>
  );
}

interface OpenerProps {
  words: string;
  /** What a row's button acts on, for screen readers. */
  subject?: string;
  danger?: boolean;
  children: (close: () => void) => ReactNode;
}

/** A button that opens a dialog: a plain link in a row, which has a `subject`, and else a panel's main button. */
export function Opener({ words, subject, danger, children }: OpenerProps): ReactNode {
  const [open, setOpen] = useState(false);
  const look = subject
    ? ({ variant: 'link', isInline: true, 'aria-label': `${words} ${subject}` } as const)
    : ({ size: 'sm', variant: danger ? 'danger' : 'primary' } as const);
  return (
    <>
      <Button {...look} isDanger={danger} onClick={() => setOpen(true)}>
        {words}
      </Button>
      {open && children(() => setOpen(false))}
    </>
  );
}

interface RemovalProps {
  words?: string;
  subject: string;
  consequence: ReactNode;
  remove: () => Promise<{ data?: unknown }>;
}

export function Removal({ words = 'Delete', ...removal }: RemovalProps): ReactNode {
  return (
    <Opener danger words={words} subject={removal.subject}>
      {(close) => <RemovalDialog {...removal} words={words} onClose={close} />}
    </Opener>
  );
}

function RemovalDialog({
  words,
  subject,
  consequence,
  remove,
  onClose,
}: Required<RemovalProps> & { onClose: () => void }): ReactNode {
  const command = useCommand(remove, onClose);
  return (
    <Dialog
      danger
      title={`${words} ${subject}?`}
      description={consequence}
      confirm={words}
      command={command}
      onClose={onClose}
    />
  );
}
