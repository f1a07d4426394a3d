import type { ReactNode } from 'react';
import { PORTS_EXAMPLE, readPorts, readSelector, writeSelector } from '#wording';
import { answer, api, type Schemas } from '../../api/client.ts';
import { useCommand } from '../../api/queries.ts';
import { useCluster, useMemberships } from '../../api/session.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { bindFields, CheckField, ChoiceField, type FieldProps, TextField } from '../../ui/forms.tsx';
import { InvalidField, readField } from '../../ui/problems.ts';
import { SelectorField } from '../../ui/selector-field.tsx';
import { names, useFields } from './parts.tsx';

type Guarantee = Schemas['Guarantee'];
type Status = Schemas['GuaranteeStatus'];

interface EndForm {
  kind: 'labelled' | 'named' | 'addresses' | 'nodes';
  namespace: string;
  namespaces: string;
  pods: string;
  cidrs: string;
  except: string;
  nodes: string;
}

const END_KINDS = { labelled: 'Namespaces by label', named: 'One namespace', addresses: 'Addresses', nodes: 'Nodes' };

function fieldsOfEnd({
  namespace,
  namespaceSelector,
  podSelector,
  cidrs,
  except,
  nodes,
}: Guarantee['from'] = {}): EndForm {
  const ofPods = namespace ? 'named' : 'labelled';
  const inCluster = nodes ? 'nodes' : ofPods;
  return {
    kind: cidrs ? 'addresses' : inCluster,
    namespace: namespace ?? '',
    namespaces: writeSelector(namespaceSelector),
    pods: writeSelector(podSelector),
    cidrs: cidrs?.join(', ') ?? '',
    except: except?.join(', ') ?? '',
    nodes: writeSelector(nodes),
  };
}

function endOf(
  end: 'from' | 'to',
  { kind, namespace, namespaces, pods, cidrs, except, nodes }: EndForm,
): Guarantee['from'] {
  if (kind === 'nodes') return { nodes: readField(`${end}.nodes`, () => readSelector(nodes)) } as Guarantee['from'];
  if (kind === 'addresses') return { cidrs: names(cidrs), except: except.trim() ? names(except) : undefined };
  return {
    ...(kind === 'named'
      ? { namespace: namespace.trim() }
      : { namespaceSelector: readField(`${end}.namespaceSelector`, () => readSelector(namespaces)) }),
    podSelector: pods.trim() ? readField(`${end}.podSelector`, () => readSelector(pods)) : undefined,
  } as Guarantee['from'];
}

function isOfPods({ kind }: EndForm): boolean {
  return kind === 'labelled' || kind === 'named';
}

function textOf(ports: Guarantee['ports'] = {}): string {
  return Object.entries(ports)
    .flatMap(([protocol, ranges]) => ranges.split(',').map((range) => `${protocol.toLowerCase()}/${range.trim()}`))
    .join(', ');
}

function portsOf(text: string): Guarantee['ports'] {
  const byProtocol: Record<string, string> = {};
  for (const { protocol, ports } of readPorts(text))
    byProtocol[protocol] = [byProtocol[protocol], ports].filter(Boolean).join();
  return Object.keys(byProtocol).length > 0 ? byProtocol : undefined;
}

interface Props {
  stated?: Status;
  onClose: () => void;
}

/** A new guarantee must not replace another by taking its name. */
async function isTaken(cluster: string, name: string, tenant: string | undefined): Promise<boolean> {
  const params = { path: { cluster }, query: { name, tenant, limit: 1000 } };
  const { items } = await answer(api.GET('/clusters/{cluster}/guarantees', { params }));
  return items.some((other) => other.tenant === tenant);
}

export function GuaranteeDialog({ stated, onClose }: Props): ReactNode {
  const { name: cluster } = useCluster();
  const tenants = useMemberships().map(({ tenant }) => tenant);
  const old = stated?.guarantee;
  const { fields, bind } = useFields({
    name: old?.name ?? '',
    description: old?.description ?? '',
    tenant: (stated ? stated.tenant : tenants[0]) ?? '',
    expect: old?.expect ?? 'never',
    from: fieldsOfEnd(old?.from),
    to: fieldsOfEnd(old?.to),
    ports: textOf(old?.ports),
    differentIn: old?.differentIn ?? '',
    anyPod: old?.anyPod ?? false,
  });
  const isBetweenPods = isOfPods(fields.from) && isOfPods(fields.to);
  const canBeForAnyPod = fields.expect === 'never' && fields.from.kind !== 'nodes' && fields.to.kind !== 'nodes';
  const command = useCommand(async () => {
    const [name, tenant] = [fields.name.trim(), fields.tenant || undefined];
    if (!stated && (await isTaken(cluster, name, tenant))) {
      throw new InvalidField('name', `There is already a guarantee named ${name}. Edit it, or choose another name.`);
    }
    const { description, expect, from, to, ports, differentIn, anyPod } = fields;
    return api.POST('/clusters/{cluster}/guarantees', {
      params: { path: { cluster }, query: { tenant } },
      body: {
        name,
        description: description || undefined,
        expect,
        from: endOf('from', from),
        to: endOf('to', to),
        ports: readField('ports', () => portsOf(ports)),
        differentIn: (isBetweenPods && differentIn.trim()) || undefined,
        anyPod: (canBeForAnyPod && anyPod) || undefined,
      },
    });
  }, onClose);

  return (
    <Dialog
      wide
      title={old ? `Edit guarantee ${old.name}` : 'State a guarantee'}
      confirm="Save"
      command={command}
      onClose={onClose}
    >
      <div className="tl-fields">
        <TextField
          label="Name"
          required
          disabled={Boolean(old)}
          {...bind('name')}
          input={{ placeholder: 'staging-stays-out-of-prod' }}
        />
        {!old && tenants.length > 1 && <ChoiceField label="Team" options={tenants} {...bind('tenant')} />}
        <TextField label="Why it matters" {...bind('description')} />
      </div>
      <End label="From" {...bind('from')} />
      <ChoiceField
        label="Promise"
        options={{ never: 'can never reach', always: 'can always reach' }}
        {...bind('expect')}
      />
      <End label="To" {...bind('to')} />
      <TextField
        label="Ports"
        help={`Such as ${PORTS_EXAMPLE}.`}
        input={{ placeholder: 'All ports' }}
        {...bind('ports')}
      />
      {isBetweenPods && (
        <TextField
          label="Only between namespaces that differ in"
          help="A label's key, such as tenant. Namespaces without that label are left out."
          input={{ placeholder: 'Any two namespaces' }}
          {...bind('differentIn')}
        />
      )}
      {canBeForAnyPod && (
        <CheckField
          label="Prove it for any pod"
          help="Also for pods and namespaces that do not exist yet, whatever their labels."
          {...bind('anyPod')}
        />
      )}
    </Dialog>
  );
}

function End({ label, value: end, path, onChange }: FieldProps<EndForm>): ReactNode {
  const bind = bindFields(end, (part) => onChange({ ...end, ...part }));
  return (
    <div className="tl-fields" role="group" aria-label={label}>
      <ChoiceField label={label} options={END_KINDS} {...bind('kind')} />
      {end.kind === 'labelled' && (
        <SelectorField on="namespace" {...bind('namespaces')} path={`${path}.namespaceSelector`} />
      )}
      {end.kind === 'named' && (
        <TextField label="Namespace" required {...bind('namespace')} path={`${path}.namespace`} />
      )}
      {end.kind === 'nodes' && <SelectorField on="node" {...bind('nodes')} path={`${path}.nodes`} />}
      {end.kind === 'addresses' && (
        <>
          <TextField
            label="Ranges"
            required
            input={{ placeholder: '0.0.0.0/0' }}
            wide
            {...bind('cidrs')}
            path={`${path}.cidrs`}
          />
          <TextField label="Except" wide {...bind('except')} path={`${path}.except`} />
        </>
      )}
      {isOfPods(end) && <SelectorField on="pod" {...bind('pods')} path={`${path}.podSelector`} />}
    </div>
  );
}
