import type { ReactNode } from 'react';
import { api, type Schemas } from '../../api/client.ts';
import { useCommand } from '../../api/queries.ts';
import { useMay } from '../../api/session.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { ChoiceField, TextField } from '../../ui/forms.tsx';
import { Panel } from '../../ui/screen.tsx';
import { PagedTable } from '../../ui/table.tsx';
import { Opener, Removal, useFields } from './parts.tsx';
import { TokenDialog } from './token-dialog.tsx';

type User = Schemas['User'];

/** One that is held for a single cluster reads as `reviewer@dev`. */
function rolesOf({ roles, clusterRoles }: User): string[] {
  return [...roles, ...clusterRoles.map(({ role, cluster }) => `${role}@${cluster}`)];
}

export function Users(): ReactNode {
  const mayEdit = useMay('administer');
  const actions = (user: User): ReactNode => (
    <>
      {!user.singleSignOn && (
        <Opener words="Add to a group" subject={user.name}>
          {(close) => <JoinGroup user={user} onClose={close} />}
        </Opener>
      )}
      {user.groups.length > 0 && (
        <Opener words="Take from a group" subject={user.name}>
          {(close) => <LeaveGroup user={user} onClose={close} />}
        </Opener>
      )}
      {rolesOf(user).length > 1 && (
        <Opener words="Take a role" subject={`from ${user.name}`}>
          {(close) => <TakeRole user={user} onClose={close} />}
        </Opener>
      )}
      <Removal
        words="Remove"
        subject={user.name}
        consequence="They lose their roles, tokens and tenants, in every cluster. What they did stays in the history."
        remove={() => api.DELETE('/users/{user}', { params: { path: { user: user.name } } })}
      />
    </>
  );
  return (
    <Panel
      flush
      title="Users"
      summary="Of the whole server. Someone becomes a user with their first token or single sign-on."
      actions={mayEdit && <Opener words="Add a user">{(close) => <TokenDialog forOthers onClose={close} />}</Opener>}
    >
      <PagedTable
        label="Users"
        of="users"
        path="/users"
        params={{ query: { limit: 50 } }}
        keyOf={({ name }) => name}
        columns={{
          Name: ({ name }) => <strong>{name}</strong>,
          Roles: (user) => rolesOf(user).join(', '),
          'Member of': ({ tenants }) => tenants.map(({ cluster, tenant }) => `${tenant} (${cluster})`).join(', '),
          Groups: ({ groups }) => groups.join(', '),
          'Signs in with': ({ singleSignOn }) => (singleSignOn ? 'Single sign-on' : 'A token'),
        }}
        actions={mayEdit ? actions : undefined}
      />
    </Panel>
  );
}

function TakeRole({ user, onClose }: { user: User; onClose: () => void }): ReactNode {
  const [{ name }, roles] = [user, rolesOf(user)];
  const { fields, bind } = useFields({ role: roles[0]! });
  const [role, cluster] = fields.role.split('@') as [Schemas['Role'], string?];
  const command = useCommand(
    () => api.DELETE('/users/{user}/roles/{role}', { params: { path: { user: name, role }, query: { cluster } } }),
    onClose,
  );
  return (
    <Dialog
      danger
      title={`Take a role from ${name}`}
      description="Their tokens for that role stop working."
      confirm="Take it"
      command={command}
      onClose={onClose}
    >
      <ChoiceField label="Role" options={roles} {...bind('role')} />
    </Dialog>
  );
}

function JoinGroup({ user: { name }, onClose }: { user: User; onClose: () => void }): ReactNode {
  const { fields, bind } = useFields({ group: '' });
  const command = useCommand(
    () => api.PATCH('/users/{user}/groups', { params: { path: { user: name } }, body: { add: [fields.group.trim()] } }),
    onClose,
  );
  return (
    <Dialog
      title={`Add ${name} to a group`}
      description="They can then approve for the group. The history shows that you added them."
      confirm="Add"
      command={command}
      onClose={onClose}
    >
      <TextField label="Group" required {...bind('group')} />
    </Dialog>
  );
}

function LeaveGroup({ user: { name, groups, singleSignOn }, onClose }: { user: User; onClose: () => void }): ReactNode {
  const { fields, bind } = useFields({ group: groups[0]! });
  const command = useCommand(
    () => api.PATCH('/users/{user}/groups', { params: { path: { user: name } }, body: { remove: [fields.group] } }),
    onClose,
  );
  return (
    <Dialog
      danger
      title={`Take ${name} from a group`}
      description={singleSignOn ? 'Do so at the identity provider too, or their next sign-in undoes it.' : undefined}
      confirm="Take them out"
      command={command}
      onClose={onClose}
    >
      <ChoiceField label="Group" options={groups} {...bind('group')} />
    </Dialog>
  );
}
