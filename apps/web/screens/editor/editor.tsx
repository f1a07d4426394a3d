import { Button, Label } from '@patternfly/react-core';
import { type ReactNode, useState } from 'react';
import type { Schemas } from '../../api/client.ts';
import { ChangeLink } from '../../ui/change-list.tsx';
import { Choices } from '../../ui/choices.tsx';
import { PolicyName } from '../../ui/network.tsx';
import { Panel, Screen } from '../../ui/screen.tsx';
import { Notice } from '../../ui/states.tsx';
import { list } from '../../ui/words.tsx';
import { CodeEditor } from './code/code-editor.tsx';
import { type Draft, useDraft } from './draft.ts';
import { useDryRun } from './dry-run.ts';
import './editor.css';
import { PolicyForm } from './form/policy-form.tsx';
import { Preview } from './preview.tsx';
import { SubmitDialog } from './submit-dialog.tsx';

const KEPT = {
  untouched: 'Nothing is stored until you submit.',
  stored: 'Your draft is kept in this browser until you submit or discard it.',
  refused: 'This browser would not store your draft, so a reload will lose it.',
};

interface Props {
  storageKey: string;
  start: Draft;
  revising?: Schemas['Change'];
}

export function Editor({ storageKey, start, revising }: Props): ReactNode {
  const { draft, kept, edit, discard, forget } = useDraft(storageKey, start);
  const [mode, setMode] = useState<'yaml' | 'form'>('yaml');
  const [submitting, setSubmitting] = useState(false);
  const run = useDryRun(draft);
  const setText = (text: string): void => edit({ text });

  return (
    <Screen
      title={revising ? `Revise change ${revising.id}` : 'Propose a change'}
      parent={
        revising && (
          <ChangeLink cluster={revising.cluster} id={revising.id}>
            {revising.title}
          </ChangeLink>
        )
      }
      summary={KEPT[kept]}
      actions={
        <>
          {kept !== 'untouched' && (
            <Button variant="link" onClick={() => confirm('Discard this draft?') && discard()}>
              Discard draft
            </Button>
          )}
          <Button isDisabled={run.isBlank} onClick={() => setSubmitting(true)}>
            Submit for review
          </Button>
        </>
      }
    >
      {revising && revising.conflicts.length > 0 && (
        <Notice variant="warning" title={`Someone else has since edited ${list(revising.conflicts)}`}>
          What you submit replaces their edit. Read the difference under “Policies” first.
        </Notice>
      )}
      <div className="tl-split tl-editor">
        <Panel
          flush
          className={mode === 'yaml' ? 'tl-editor-source' : ''}
          title="Draft"
          actions={<Choices label="Edit as" options={{ yaml: 'YAML', form: 'Form' }} value={mode} onChange={setMode} />}
        >
          {draft.remove.length > 0 && (
            <div className="tl-row tl-editor-removals">
              Deletes
              {draft.remove.map((policy) => (
                <Label
                  key={policy}
                  variant="outline"
                  closeBtnAriaLabel={`Keep ${policy}`}
                  onClose={() => edit({ remove: draft.remove.filter((other) => other !== policy) })}
                >
                  <PolicyName id={policy} />
                </Label>
              ))}
            </div>
          )}
          {mode === 'yaml' ? (
            <CodeEditor text={draft.text} diagnostics={run.diagnostics} onChange={setText} />
          ) : (
            <PolicyForm text={draft.text} onChange={setText} />
          )}
        </Panel>
        <Preview draft={draft} run={run} revising={revising?.id} onEdit={edit} />
      </div>
      {submitting && (
        <SubmitDialog
          draft={draft}
          start={start}
          revising={revising}
          blocked={run.result?.blocked ?? false}
          onEdit={edit}
          onSubmitted={forget}
          onClose={() => setSubmitting(false)}
        />
      )}
    </Screen>
  );
}
