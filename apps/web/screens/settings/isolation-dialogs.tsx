import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { operations } from '#contracts/api';
import { isolationChange, isolationEffects, isolationVerdict, isolationWarnings } from '#wording';
import { api, type Schemas } from '../../api/client.ts';
import { get, useCommand } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { Caveats } from '../../ui/caveats.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Findings } from '../../ui/findings.tsx';
import { CheckField, ChoiceField, TextField } from '../../ui/forms.tsx';
import { Breaks } from '../../ui/impact/breaks.tsx';
import { useOpenChange } from '../../ui/links.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Loaded, Notice } from '../../ui/states.tsx';
import { names, useFields } from './parts.tsx';

type Query = operations['planIsolation']['parameters']['query'];

export const MODES = {
  deny: { title: 'Deny', help: 'Flows between tenants are denied, whatever their own policies say.' },
  pass: {
    title: 'Pass, over a baseline',
    help: 'A tenant admits another only by a policy of its own. It always admits itself.',
  },
  baseline: {
    title: 'The baseline alone',
    help: 'A tenant admits another, and itself, only by a policy of its own. It needs no codes.',
  },
} as const;

const MODE_TITLES = { deny: MODES.deny.title, pass: MODES.pass.title, baseline: MODES.baseline.title };

interface FormProps {
  installed?: Schemas['IsolationStatus'];
  onClose: () => void;
}

export function IsolationForm({ installed, onClose }: FormProps): ReactNode {
  const [query, setQuery] = useState<Query>();
  const { fields, bind } = useFields({
    label: installed?.label ?? '',
    mode: installed?.mode ?? 'deny',
    priority: '',
    reserve: '',
    prune: false,
  });
  if (query) return <IsolationPlan query={query} onClose={() => setQuery(undefined)} />;

  const { label, mode, priority, reserve, prune } = fields;
  const preview = (): void =>
    setQuery({
      label: label.trim(),
      mode,
      priority: priority === '' ? undefined : Number(priority),
      reserve: names(reserve).join() || undefined,
      prune: String(prune),
    });
  return (
    <Dialog
      title={installed ? `Change the isolation by ${label}` : 'Isolate tenants'}
      confirm="Preview"
      command={{ isPending: false, error: null, mutate: preview }}
      onClose={onClose}
    >
      <TextField
        label="Namespace label"
        help="Each of its values is a tenant. Namespaces without it are left alone."
        required
        disabled={Boolean(installed)}
        input={{ placeholder: 'tenant' }}
        {...bind('label')}
      />
      <ChoiceField label="Between tenants" options={MODE_TITLES} help={MODES[mode].help} {...bind('mode')} />
      {mode !== 'baseline' && (
        <>
          <TextField
            label="First priority"
            input={{
              type: 'number',
              min: 0,
              max: 1000,
              placeholder: installed ? 'As it is' : 'After the installed policies',
            }}
            {...bind('priority')}
          />
          <TextField
            label="Tenants to come"
            help="They get a code before they have a namespace."
            {...bind('reserve')}
          />
          {installed && <CheckField label="Free the codes of tenants that have no namespace" {...bind('prune')} />}
        </>
      )}
    </Dialog>
  );
}

/** What the change would do, and the way to send it. */
export function IsolationPlan({ query, onClose }: { query: Query; onClose: () => void }): ReactNode {
  const { name: cluster } = useCluster();
  const openChange = useOpenChange();
  const params = { path: { cluster } };
  const plan = useQuery(get('/clusters/{cluster}/isolation/plan', { ...params, query }));
  const submit = useCommand(
    (isolation: Schemas['Isolation']) =>
      api.POST('/clusters/{cluster}/changes', { params, body: isolationChange(isolation) }),
    openChange,
  );
  const pending = plan.data && plan.data.put.length + plan.data.delete.length > 0 ? plan.data : undefined;
  const send = (): void => (pending ? submit.mutate(pending) : onClose());
  return (
    <Dialog
      wide
      title={`${query.remove ? 'Remove the isolation' : 'Isolate tenants'} by ${query.label}`}
      confirm={pending || plan.isPending ? 'Send for approval' : 'Close'}
      command={{ isPending: plan.isPending || submit.isPending, error: submit.error, mutate: send }}
      onClose={onClose}
    >
      <Loaded query={plan}>{(isolation) => <Outcome isolation={isolation} />}</Loaded>
    </Dialog>
  );
}

function Outcome({ isolation }: { isolation: Schemas['Isolation'] }): ReactNode {
  const { proof, caveats } = isolation;
  const findings = isolation.findings.filter(({ severity }) => severity !== 'info');
  return (
    <div className="tl-stack">
      <Notice variant={proof?.proved ? 'success' : 'danger'} title={isolationVerdict(isolation)} />
      {isolationWarnings(isolation).map((warning) => (
        <Notice key={warning} variant="warning" title={warning} />
      ))}
      <ul className="tl-bullets">
        {isolationEffects(isolation).map((effect) => (
          <li key={effect}>{effect}</li>
        ))}
      </ul>
      <Caveats caveats={caveats} />
      <Breaks impact={isolation} />
      {findings.length > 0 && (
        <Panel title="Findings" flush>
          <Findings findings={findings} />
        </Panel>
      )}
    </div>
  );
}
