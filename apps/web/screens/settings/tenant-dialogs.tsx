import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { listed, writeSelector } from '#wording';
import { api, type Schemas } from '../../api/client.ts';
import { getAll, useCommand } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { type Bind, ProseField, TextField } from '../../ui/forms.tsx';
import { SelectorField } from '../../ui/selector-field.tsx';
import { Loaded } from '../../ui/states.tsx';
import { groupNames, names, typedSelector, useFields } from './parts.tsx';
import { UnknownNamespaces } from './tenant-namespaces.tsx';

type Tenant = Schemas['Tenant'];
type Claims = Record<'namespaces' | 'selector' | 'patterns' | 'groups', string>;

export function Losses({ tenant: { cluster, name } }: { tenant: Tenant }): ReactNode {
  const guarantees = useQuery(getAll('/clusters/{cluster}/guarantees', { path: { cluster }, query: { tenant: name } }));
  return (
    <>
      <p>Its members lose their access to its namespaces. Its policies stay.</p>
      <Loaded query={guarantees}>
        {(all) => {
          const own = all.map((it) => it.name);
          return (
            own.length > 0 && <p>Its guarantees end, and do not pass to a later tenant of this name: {listed(own)}.</p>
          );
        }}
      </Loaded>
    </>
  );
}

interface ClaimProps {
  fields: Claims;
  bind: (name: keyof Claims) => ReturnType<Bind<Claims>>;
  note?: string;
}

function ClaimFields({ fields, bind, note }: ClaimProps): ReactNode {
  return (
    <>
      <ProseField
        label="Namespaces"
        help={
          <>
            By name, with commas or spaces between them. {note}
            <UnknownNamespaces names={names(fields.namespaces)} />
          </>
        }
        {...bind('namespaces')}
      />
      <SelectorField
        on="namespace"
        placeholder="Such as team=shop"
        help="It also owns every namespace with these labels, later ones too."
        {...bind('selector')}
      />
      <TextField
        label="Patterns"
        help="And every namespace whose name fits one, such as shop-*."
        {...bind('patterns')}
      />
      <TextField label="Groups" help="Their users are its members. With commas between them." {...bind('groups')} />
    </>
  );
}

export function NewTenant({ onClose }: { onClose: () => void }): ReactNode {
  const { name: cluster } = useCluster();
  const { fields, bind } = useFields({ name: '', namespaces: '', selector: '', patterns: '', groups: '' });
  const body = {
    name: fields.name.trim(),
    namespaces: names(fields.namespaces),
    selector: typedSelector(fields.selector),
    patterns: names(fields.patterns),
    groups: groupNames(fields.groups),
  };
  const command = useCommand(
    () => api.POST('/clusters/{cluster}/tenants', { params: { path: { cluster } }, body }),
    onClose,
  );
  return (
    <Dialog title="Add a tenant" confirm="Add" command={command} onClose={onClose}>
      <TextField label="Name" required {...bind('name')} />
      <ClaimFields fields={fields} bind={bind} />
    </Dialog>
  );
}

export function RenameTenant({
  tenant: { cluster, name: tenant },
  onClose,
}: {
  tenant: Tenant;
  onClose: () => void;
}): ReactNode {
  const [name, setName] = useState(tenant);
  const command = useCommand(
    () =>
      api.POST('/clusters/{cluster}/tenants/{tenant}/rename', {
        params: { path: { cluster, tenant } },
        body: { name: name.trim() },
      }),
    onClose,
  );
  return (
    <Dialog
      title={`Rename tenant ${tenant}`}
      description={`Its members, guarantees, approvals and history follow. A sign-in group for ${cluster}/${tenant} still leads to it, until another tenant takes that name.`}
      confirm="Rename"
      command={command}
      onClose={onClose}
    >
      <TextField label="New name" path="name" required value={name} onChange={setName} />
    </Dialog>
  );
}

function without(these: readonly string[], those: readonly string[]): string[] {
  return these.filter((it) => !those.includes(it));
}

export function EditTenant({ tenant, onClose }: { tenant: Tenant; onClose: () => void }): ReactNode {
  // Only the difference from what this dialog showed is sent, so that another admin's edit is not undone.
  const [shown] = useState(tenant);
  const { listed: listedNow = shown.namespaces, patterns = [], groups = [], groupMembers = [] } = shown;
  const members = without(shown.members, groupMembers);
  const { fields, edited, bind } = useFields({
    namespaces: listedNow.join(', '),
    selector: writeSelector(shown.selector),
    patterns: patterns.join(', '),
    groups: groups.join(', '),
    members: members.join(', '),
  });
  const selector = typedSelector(fields.selector) ?? null;
  const body = {
    addNamespaces: without(names(fields.namespaces), listedNow),
    removeNamespaces: without(listedNow, names(fields.namespaces)),
    selector: edited.selector === undefined ? undefined : selector,
    addPatterns: without(names(fields.patterns), patterns),
    removePatterns: without(patterns, names(fields.patterns)),
    addGroups: without(groupNames(fields.groups), groups),
    removeGroups: without(groups, groupNames(fields.groups)),
    addMembers: without(names(fields.members), members),
    removeMembers: without(members, names(fields.members)),
  };
  const path = { cluster: shown.cluster, tenant: shown.name };
  const command = useCommand(
    () => api.PATCH('/clusters/{cluster}/tenants/{tenant}', { params: { path }, body }),
    onClose,
  );
  return (
    <Dialog title={`Edit tenant ${shown.name}`} confirm="Save" command={command} onClose={onClose}>
      <ClaimFields
        fields={fields}
        bind={bind}
        note="The tenant’s guarantees on one that you take away lapse until it is given back."
      />
      <ProseField
        label="Members"
        help={`Users’ names. To add someone new, issue them a member’s token.${groupMembers.length > 0 ? ` Members through a group: ${listed(groupMembers)}.` : ''}`}
        {...bind('members')}
      />
    </Dialog>
  );
}
