import type { ReactNode } from 'react';
import { api, type Schemas } from '../../api/client.ts';
import { useCluster, useMay } from '../../api/session.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { CheckField, ChoiceField, TextField } from '../../ui/forms.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Empty } from '../../ui/states.tsx';
import { DataTable } from '../../ui/table.tsx';
import { names, Opener, Removal, useFields, useSaveSettings } from './parts.tsx';

type Label = NonNullable<Schemas['CheckSettings']['labels']>[number];

const CARRIERS = { namespace: 'Namespaces', pod: 'Pods', node: 'Nodes' };
const CONTROLLERS = { platform: 'The platform team', tenant: 'Tenants' };

function idOf({ key, on = 'namespace' }: Label): string {
  return `${on} label ${key}`;
}

function controllerOf({ controlledBy, on }: Label): keyof typeof CONTROLLERS {
  return controlledBy ?? (on === 'pod' ? 'tenant' : 'platform');
}

export function LabelRegistry(): ReactNode {
  const { name: cluster, settings } = useCluster();
  const mayEdit = useMay('administer');
  const labels = settings.checks?.labels ?? [];
  const actions = (label: Label): ReactNode => (
    <>
      <Opener words="Edit" subject={idOf(label)}>
        {(close) => <LabelDialog label={label} onClose={close} />}
      </Opener>
      <Removal
        subject={idOf(label)}
        consequence="It leaves the registry. Nothing in the cluster loses the label."
        remove={() =>
          api.PATCH('/clusters/{cluster}/settings', {
            params: { path: { cluster } },
            body: { checks: { ...settings.checks, labels: labels.filter((other) => other !== label) } },
          })
        }
      />
    </>
  );
  return (
    <Panel
      flush
      title="Label registry"
      summary="The labels that policies may rely on, their values, and who sets each."
      actions={mayEdit && <Opener words="Register a label">{(close) => <LabelDialog onClose={close} />}</Opener>}
    >
      {labels.length === 0 ? (
        <Empty title="No label is registered">
          Once an admin registers those that the admin policies select by, the checks guard them.
        </Empty>
      ) : (
        <DataTable
          label="Registered labels"
          rows={labels}
          keyOf={idOf}
          columns={{
            Key: ({ key }) => <code>{key}</code>,
            On: ({ on = 'namespace' }) => CARRIERS[on],
            Values: ({ values }) => values?.map((value) => value || '""').join(', ') ?? 'Any',
            Required: ({ required }) => (required ? 'Yes' : 'No'),
            'Set by': (label) => CONTROLLERS[controllerOf(label)],
          }}
          actions={mayEdit ? actions : undefined}
        />
      )}
    </Panel>
  );
}

function LabelDialog({ label, onClose }: { label?: Label; onClose: () => void }): ReactNode {
  const { checks = {} } = useCluster().settings;
  const { fields, edited, bind } = useFields({
    key: label?.key ?? '',
    on: label?.on ?? 'namespace',
    values: label?.values?.map((value) => value || '""').join(', ') ?? '',
    required: label?.required ?? false,
    controlledBy: label?.controlledBy,
  });
  const { key, on, values, required } = fields;
  const controlledBy = edited.controlledBy ?? controllerOf({ key, on, controlledBy: label?.controlledBy });
  const command = useSaveSettings(() => {
    const allowed = names(values).map((value) => (value === '""' ? '' : value));
    const next = {
      key: key.trim(),
      on,
      controlledBy,
      values: allowed.length > 0 ? allowed : undefined,
      required: (on === 'namespace' && required) || undefined,
    };
    const all = checks.labels ?? [];
    return {
      checks: { ...checks, labels: label ? all.map((it) => (idOf(it) === idOf(label) ? next : it)) : [...all, next] },
    };
  }, onClose);
  return (
    <Dialog
      title={label ? `Edit ${idOf(label)}` : 'Register a label'}
      confirm="Save"
      command={command}
      onClose={onClose}
    >
      <TextField label="Key" required {...bind('key')} />
      <div className="tl-fields">
        <ChoiceField label="On" options={CARRIERS} {...bind('on')} />
        <ChoiceField
          label="Set by"
          options={CONTROLLERS}
          onChange={bind('controlledBy').onChange}
          value={controlledBy}
        />
      </div>
      <TextField label="Values" help="With commas between them. Leave it empty to allow any." {...bind('values')} />
      {on === 'namespace' && <CheckField label="Every tenant’s namespace must carry it" {...bind('required')} />}
    </Dialog>
  );
}
