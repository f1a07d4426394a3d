import { Button } from '@patternfly/react-core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useRef, useState } from 'react';
import { api, type Schemas } from '../../api/client.ts';
import { get, useCommand } from '../../api/queries.ts';
import { CheckField, Form, ProseField } from '../../ui/forms.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Failure, Loaded } from '../../ui/states.tsx';
import { textOf } from '../onboarding/manifest-picker.tsx';
import { ConfigurationPlan } from './configuration-plan.tsx';

type Request = Schemas['ConfigurationRequest'];

const NAME = 'tierline.yaml';

export function Configuration(): ReactNode {
  const query = useQuery(get('/configuration'));
  return <Loaded query={query}>{({ content }) => <Editor exported={content} />}</Loaded>;
}

function Editor({ exported }: { exported: string }): ReactNode {
  const [draft, setDraft] = useState<{ name: string; content: string }>();
  const [prune, setPrune] = useState(false);
  const picker = useRef<HTMLInputElement>(null);
  const file = draft ?? { name: NAME, content: exported };

  const preview = useCommand((body: Request) => api.POST('/configuration', { body: { ...body, dryRun: true } }));
  const apply = useCommand((body: Request) => api.POST('/configuration', { body }));
  const open = useMutation({
    mutationFn: async (chosen: File) => setDraft({ name: chosen.name, content: await textOf(chosen) }),
  });
  /** A plan is shown only for as long as it is that of the form. */
  function edit<Value>(set: (value: Value) => void): (value: Value) => void {
    return (value) => {
      for (const command of [preview, apply, open]) command.reset();
      set(value);
    };
  }
  const plan = apply.data ?? preview.data;

  return (
    <>
      <Panel
        title="Configuration file"
        summary="The tenants, rules, gates, guarantees, roles and orders of every cluster. Download it before you apply another, and you can go back."
        actions={
          <>
            <Button
              variant="link"
              size="sm"
              component="a"
              download={NAME}
              href={`data:application/yaml;charset=utf-8,${encodeURIComponent(exported)}`}
            >
              Download the present one
            </Button>
            <Button variant="secondary" size="sm" onClick={() => picker.current?.click()}>
              Open a file
            </Button>
          </>
        }
      >
        <input
          ref={picker}
          hidden
          type="file"
          aria-label="Configuration file to open"
          accept=".yaml,.yml,.json"
          onChange={({ target }) => {
            if (target.files?.[0]) edit(open.mutate)(target.files[0]);
            // Otherwise the same choice, made again after an edit, would go unnoticed.
            target.value = '';
          }}
        />
        <Form onSubmit={() => edit(preview.mutate)({ file, prune })}>
          <ProseField
            code
            rows={18}
            label={file.name}
            value={file.content}
            onChange={edit((content: string) => setDraft({ ...file, content }))}
          />
          <CheckField
            label="Remove what its sections lack"
            help="A section that the file leaves out is never touched."
            value={prune}
            onChange={edit(setPrune)}
          />
          <div className="tl-row">
            <Button type="submit" variant={plan ? 'secondary' : 'primary'} isLoading={preview.isPending}>
              Preview
            </Button>
            {draft && (
              <Button variant="link" onClick={() => edit(setDraft)(undefined)}>
                Back to the present one
              </Button>
            )}
          </div>
        </Form>
        <Failure error={open.error ?? preview.error} />
      </Panel>
      {plan && (
        <ConfigurationPlan
          plan={plan}
          isPending={apply.isPending}
          error={apply.error}
          onApply={() => apply.mutate({ ...preview.variables!, digest: plan.digest })}
        />
      )}
    </>
  );
}
