import { Button } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { answer, api, type Schemas } from '../../api/client.ts';
import { get, useCommand } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { PolicyDiffs } from '../../ui/diff.tsx';
import { Findings } from '../../ui/findings.tsx';
import { CheckField } from '../../ui/forms.tsx';
import { ImpactView } from '../../ui/impact/impact.tsx';
import { useOpenChange } from '../../ui/links.tsx';
import { NamespacePicker, useSomeNamespaces } from '../../ui/namespace-picker.tsx';
import { Panel, Screen } from '../../ui/screen.tsx';
import { Empty, Failure, Loaded } from '../../ui/states.tsx';
import { list } from '../../ui/words.tsx';
import { Upkeep } from '../../ui/upkeep.tsx';
import { AllRequests } from './list.tsx';
import './requests.css';

type Template = Schemas['Template'];

export function Templates(): ReactNode {
  const search = useSearch({ from: '/shell/clusters/$cluster/requests/templates' });
  const navigate = useNavigate({ from: '/clusters/$cluster/requests/templates' });
  const namespaces = useSomeNamespaces();
  return (
    <Screen
      title="Common needs"
      summary="Ready-made policies for a namespace, with the right names and ports for this cluster."
      parent={<AllRequests />}
    >
      <Loaded query={namespaces} empty={<Empty title="There is no namespace of yours in the inventory" />}>
        {(names) => {
          const namespace = search.namespace ?? names[0]!;
          return (
            <>
              <NamespacePicker
                value={namespace}
                onChange={(chosen) =>
                  chosen !== undefined && navigate({ search: { namespace: chosen }, replace: true })
                }
              />
              <Menu key={namespace} namespace={namespace} first={search.template} />
            </>
          );
        }}
      </Loaded>
    </Screen>
  );
}

function Menu({ namespace, first }: { namespace: string; first?: string }): ReactNode {
  const { name: cluster } = useCluster();
  const [ticked, setTicked] = useState<readonly string[]>(first ? [first] : []);
  const templates = useQuery(get('/clusters/{cluster}/templates', { path: { cluster }, query: { namespace } }));
  return (
    <Loaded query={templates}>
      {({ items }) => {
        const chosen = items.filter(({ name }) => ticked.includes(name));
        return (
          <>
            <div className="tl-templates">
              {items.map(({ name, title, description }) => (
                <CheckField
                  key={name}
                  label={title}
                  help={description}
                  value={ticked.includes(name)}
                  onChange={(on) => setTicked(on ? [...ticked, name] : ticked.filter((it) => it !== name))}
                />
              ))}
            </div>
            {chosen.length > 0 ? (
              <Preview namespace={namespace} chosen={chosen} />
            ) : (
              <Empty title="Tick all that you need, and see what they would do">
                A namespace's first policy closes whatever it does not name, so these belong together in one change.
              </Empty>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Preview({ namespace, chosen }: { namespace: string; chosen: Template[] }): ReactNode {
  const { name: cluster, revision } = useCluster();
  const openChange = useOpenChange();
  const params = { path: { cluster } };
  const draft = {
    files: chosen.map(({ name, yaml }) => ({ name: `${name}.yaml`, content: yaml })),
    baseRevision: revision,
  };
  const dryRun = useQuery({
    queryKey: ['dry-run', cluster, draft],
    queryFn: ({ signal }) => answer(api.POST('/clusters/{cluster}/dry-run', { params, body: draft, signal })),
    staleTime: 'static',
  });
  const submit = useCommand(() => {
    const title = `Add policies for ${list(chosen.map(({ name }) => name))} to ${namespace}`;
    const description = chosen.map((template) => `${template.title}.`).join('\n');
    return api.POST('/clusters/{cluster}/changes', { params, body: { ...draft, title, description } });
  }, openChange);
  return (
    <Loaded query={dryRun}>
      {({ edits, upkeep, findings, impact }) =>
        edits.length === 0 ? (
          <Empty title={`${namespace} has these already`} />
        ) : (
          <>
            {findings.length > 0 && (
              <Panel title="Before you send it" flush>
                <Findings findings={findings} />
              </Panel>
            )}
            <ImpactView impact={impact} />
            <Upkeep edits={upkeep} />
            <details>
              <summary>The policies that Tierline writes</summary>
              <PolicyDiffs edits={edits} />
            </details>
            <Failure error={submit.error} />
            <div>
              <Button isLoading={submit.isPending} isDisabled={submit.isPending} onClick={() => submit.mutate()}>
                Send for approval
              </Button>
            </div>
          </>
        )
      }
    </Loaded>
  );
}
