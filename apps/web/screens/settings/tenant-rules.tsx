import { useQuery } from '@tanstack/react-query';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { sentence, tenantRuleInWords, writeSelector } from '#wording';
import { api, type Schemas } from '../../api/client.ts';
import { getAll, useCommand } from '../../api/queries.ts';
import { useCluster, useMay } from '../../api/session.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/forms.tsx';
import { InvalidField } from '../../ui/problems.ts';
import { Panel } from '../../ui/screen.tsx';
import { SelectorField } from '../../ui/selector-field.tsx';
import { Empty } from '../../ui/states.tsx';
import { NamedTable } from '../../ui/table.tsx';
import { number } from '../../ui/words.tsx';
import { OwnershipEffects } from './ownership-effects.tsx';
import { groupNames, Opener, typedSelector, useFields } from './parts.tsx';

type Rule = Schemas['TenantRule'];
type Outcome = Schemas['TenantRuleOutcome'];

const ROUTE = '/clusters/{cluster}/tenant-rules/{name}';

export function TenantRules(): ReactNode {
  const { name: cluster } = useCluster();
  const mayEdit = useMay('administer');
  const query = useQuery(getAll('/clusters/{cluster}/tenant-rules', { path: { cluster } }));
  const taken = query.data?.map(({ name }) => name) ?? [];
  const actions = (rule: Rule): ReactNode => (
    <>
      <Opener words="Edit" subject={`rule ${rule.name}`}>
        {(close) => <RuleDialog rule={rule} taken={[]} onClose={close} />}
      </Opener>
      <Opener danger words="Remove" subject={`rule ${rule.name}`}>
        {(close) => <RemoveRule name={rule.name} onClose={close} />}
      </Opener>
    </>
  );
  return (
    <Panel
      flush
      title="Tenant rules"
      summary="A rule makes a tenant for each value of a namespace label, later ones too."
      actions={mayEdit && <Opener words="Add a rule">{(close) => <RuleDialog taken={taken} onClose={close} />}</Opener>}
    >
      <NamedTable
        query={query}
        label="Tenant rules"
        empty={<Empty title="There is no rule" />}
        columns={{
          Rule: ({ name }) => <strong>{name}</strong>,
          Makes: (rule) => sentence(tenantRuleInWords(rule)),
          Tenants: ({ tenants }) => number(tenants),
        }}
        actions={mayEdit ? actions : undefined}
      />
    </Panel>
  );
}

/** One rule can move every namespace, so the first press only shows what it would do. An edit takes that back. */
function usePreviewed(
  request: unknown,
  send: (query: { dryRun: string }) => Promise<{ data?: Outcome }>,
  onDone: () => void,
): { preview: Outcome | undefined; command: ComponentProps<typeof Dialog>['command'] } {
  const key = JSON.stringify(request);
  const [last, setLast] = useState<{ key: string; outcome: Outcome }>();
  const preview = last?.key === key ? last.outcome : undefined;
  const dryRun = useCommand(
    (_key: string) => send({ dryRun: 'true' }),
    (outcome, asked) => setLast({ key: asked, outcome }),
  );
  const save = useCommand(() => send({ dryRun: 'false' }), onDone);
  return { preview, command: preview ? save : { ...dryRun, mutate: () => dryRun.mutate(key) } };
}

function RuleDialog({ rule, taken, onClose }: { rule?: Rule; taken: string[]; onClose: () => void }): ReactNode {
  const { name: cluster } = useCluster();
  const { fields, bind } = useFields({
    name: rule?.name ?? '',
    label: rule?.label ?? '',
    selector: writeSelector(rule?.selector),
    tenant: rule?.tenant ?? '{value}',
    groups: rule?.groups.join(', ') ?? '',
  });
  const path = { cluster, name: fields.name.trim() };
  const body = {
    label: fields.label.trim(),
    selector: typedSelector(fields.selector),
    tenant: fields.tenant.trim(),
    groups: groupNames(fields.groups),
  };
  const { preview, command } = usePreviewed(
    [path, body],
    (query) => {
      if (taken.includes(path.name)) throw new InvalidField('name', 'Another rule has this name.');
      return api.PUT(ROUTE, { params: { path, query }, body });
    },
    onClose,
  );
  return (
    <Dialog
      wide
      title={rule ? `Edit rule ${rule.name}` : 'Add a rule'}
      confirm={preview ? 'Save' : 'Preview'}
      command={command}
      onClose={onClose}
    >
      <div className="tl-fields">
        {!rule && <TextField label="Name" required {...bind('name')} />}
        <TextField label="Label" required help="Its key, such as team." {...bind('label')} />
      </div>
      <div className="tl-fields">
        <TextField label="Each tenant’s name" required help="{value} is the label’s value." {...bind('tenant')} />
        <TextField label="Groups" help="Their users are its members, such as team-{value}." {...bind('groups')} />
      </div>
      <SelectorField on="namespace" help="The rule reads only the namespaces that match." {...bind('selector')} />
      <div role="status" className="tl-stack">
        {preview && <OwnershipEffects effects={preview} />}
      </div>
    </Dialog>
  );
}

function RemoveRule({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const path = { cluster: useCluster().name, name };
  const { preview, command } = usePreviewed(path, (query) => api.DELETE(ROUTE, { params: { path, query } }), onClose);
  return (
    <Dialog
      danger={preview !== undefined}
      title={`Remove rule ${name}?`}
      description="Its tenants lose the namespaces and members that it gave them. Those with nothing of their own, such as guarantees, are deleted. Adding the rule again brings all of it back."
      confirm={preview ? 'Remove' : 'Preview'}
      command={command}
      onClose={onClose}
    >
      <div role="status" className="tl-stack">
        {preview && <OwnershipEffects effects={preview} />}
      </div>
    </Dialog>
  );
}
