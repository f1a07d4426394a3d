import { Label } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { readSelector, ruleSubjectWords, writeSelector } from '#wording';
import { api, type Schemas } from '../../api/client.ts';
import { get, useCommand } from '../../api/queries.ts';
import { useCluster, useMay } from '../../api/session.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { CheckField, ChoiceField, TextField } from '../../ui/forms.tsx';
import { InvalidField } from '../../ui/problems.ts';
import { Panel } from '../../ui/screen.tsx';
import { Empty } from '../../ui/states.tsx';
import { NamedTable } from '../../ui/table.tsx';
import { counted } from '../../ui/words.tsx';
import { Opener, Removal, useFields } from './parts.tsx';

type Rule = Schemas['ApprovalRuleStatus'];

const PATH = '/clusters/{cluster}/approval-rules';
const KINDS = { group: 'A group, for namespaces with some labels', tenant: 'The tenant at the other end' };

export function ApprovalRules(): ReactNode {
  const { name: cluster } = useCluster();
  const mayEdit = useMay('administer');
  const query = useQuery({ ...get(PATH, { path: { cluster } }), select: ({ items }) => items });
  const rules = query.data ?? [];
  const actions = (rule: Rule): ReactNode => (
    <>
      <Opener words="Edit" subject={rule.name}>
        {(close) => <RuleDialog rule={rule} others={[]} onClose={close} />}
      </Opener>
      <Removal
        subject={`approval rule ${rule.name}`}
        consequence="Open changes will no longer wait for it, and must be approved again."
        remove={() => api.DELETE(`${PATH}/{name}`, { params: { path: { cluster, name: rule.name } } })}
      />
    </>
  );
  return (
    <Panel
      flush
      title="Approval rules"
      summary="Who else must approve a change, for what it opens to any pod that could exist. An admin counts for no group."
      actions={
        mayEdit && <Opener words="Add a rule">{(close) => <RuleDialog others={rules} onClose={close} />}</Opener>
      }
    >
      <NamedTable
        label="Approval rules"
        query={query}
        empty={
          <Empty title="There is no approval rule">
            For example: opening anything into namespaces labelled pci needs the security group.
          </Empty>
        }
        columns={{
          Rule: ({ name, reason }) => (
            <>
              <strong>{name}</strong>
              <div className="tl-muted tl-small">{reason}</div>
            </>
          ),
          Opening: (rule) => (
            <>
              {ruleSubjectWords(rule)} <Count of="namespace" value={rule.guards} least={1} />
            </>
          ),
          Needs: ({ count, group, approvers }) => (
            <>
              {counted(count, 'approval')} from {group === undefined ? 'that tenant' : `group ${group}`}{' '}
              <Count of="approver" value={approvers} least={count} />
            </>
          ),
        }}
        actions={mayEdit ? actions : undefined}
      />
    </Panel>
  );
}

/** Too few is most likely a mistyped label or group. */
function Count({ of, value, least }: { of: string; value?: number; least: number }): ReactNode {
  if (value === undefined) return null;
  return (
    <Label isCompact status={value < least ? 'warning' : undefined}>
      {counted(value, of)}
    </Label>
  );
}

function RuleDialog({
  rule,
  others,
  onClose,
}: {
  rule?: Rule;
  others: readonly Rule[];
  onClose: () => void;
}): ReactNode {
  const { name: cluster } = useCluster();
  const { fields, bind } = useFields({
    name: rule?.name ?? '',
    kind: (rule?.otherTenants ? 'tenant' : 'group') as keyof typeof KINDS,
    group: rule?.group ?? '',
    into: writeSelector(rule?.into),
    outOf: writeSelector(rule?.outOf),
    ownSideOnly: rule?.ownSideOnly ?? false,
    count: String(rule?.count ?? 1),
    reason: rule?.reason ?? '',
  });
  const selector = (field: 'into' | 'outOf'): Rule['into'] => {
    // The selector for every namespace also reads as an empty field.
    if (!fields[field].trim()) return writeSelector(rule?.[field]) ? undefined : rule?.[field];
    return readSelector(fields[field]) as Rule['into'];
  };
  const command = useCommand(() => {
    const name = fields.name.trim();
    if (others.some((it) => it.name === name)) throw new InvalidField('name', 'Another rule has this name.');
    const who =
      fields.kind === 'tenant'
        ? { otherTenants: true as const }
        : {
            group: fields.group.trim(),
            into: selector('into'),
            outOf: selector('outOf'),
            ownSideOnly: fields.ownSideOnly || undefined,
          };
    const body = { name, count: Number(fields.count), reason: fields.reason.trim() || undefined, ...who };
    return api.POST(PATH, { params: { path: { cluster } }, body });
  }, onClose);
  return (
    <Dialog
      title={rule ? `Edit approval rule ${rule.name}` : 'Add an approval rule'}
      confirm="Save"
      command={command}
      onClose={onClose}
    >
      {!rule && <TextField label="Name" required {...bind('name')} />}
      <ChoiceField label="Who must approve" options={KINDS} {...bind('kind')} />
      {fields.kind === 'group' && (
        <>
          <TextField label="Group" required {...bind('group')} />
          <TextField label="What opens into namespaces with" help="Such as pci, or env=prod." {...bind('into')} />
          <TextField label="What opens out of namespaces with" {...bind('outOf')} />
          <CheckField
            label="Only on those namespaces’ own side"
            help="Leave out what opens only at the other end. Safe if they deny by default."
            {...bind('ownSideOnly')}
          />
        </>
      )}
      <TextField label="Approvals" input={{ type: 'number', min: 1, max: 10 }} {...bind('count')} />
      <TextField label="Reason" help="Tenants are shown this and the name, but not the labels." {...bind('reason')} />
    </Dialog>
  );
}
