import { Button, Modal, ModalBody, ModalFooter, ModalHeader } from '@patternfly/react-core';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../api/client.ts';
import { useCommand } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { Copyable } from '../../ui/copyable.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { ChoiceField, TextField } from '../../ui/forms.tsx';
import { names, useFields } from './parts.tsx';

const ROLES: Record<Schemas['Role'], string> = {
  member: 'Member: proposes and approves for their tenants',
  viewer: 'Viewer: only reads',
  reviewer: 'Reviewer: approves and waives',
  admin: 'Admin: also edits settings and issues tokens',
  pipeline: 'Pipeline: submits changes and exports',
  agent: 'Agent: reports this cluster’s state',
  collector: 'Collector: uploads this cluster’s traffic',
};
const LIFETIMES = { '1d': 'A day', '30d': '30 days', '90d': '90 days', '365d': 'A year', never: 'Never expires' };

export function TokenDialog({ forOthers, onClose }: { forOthers?: boolean; onClose: () => void }): ReactNode {
  const { name: cluster } = useCluster();
  const { fields, bind } = useFields({
    user: '',
    role: 'member' as Schemas['Role'],
    tenants: '',
    clusters: '',
    label: '',
    expiresIn: '30d',
  });
  const { user, role, tenants, label, expiresIn } = fields;
  const takesClusters = role === 'reviewer' || role === 'viewer' || role === 'pipeline';
  const clusters = names(fields.clusters);
  const command = useCommand(() => {
    const common = { label: label.trim() || undefined, expiresIn };
    if (!forOthers) return api.POST('/me/tokens', { body: common });
    const scope = {
      ...(role === 'member' && { cluster, tenants: names(tenants) }),
      ...(takesClusters && clusters.length > 0 && { clusters }),
      ...((role === 'agent' || role === 'collector') && { cluster }),
    };
    return api.POST('/tokens', { body: { ...common, ...scope, user: user.trim(), role } });
  });

  if (command.data) return <Secret issued={command.data} onClose={onClose} />;
  return (
    <Dialog
      title={forOthers ? 'Issue a token' : 'New token for me'}
      confirm="Create"
      command={command}
      onClose={onClose}
    >
      {forOthers && (
        <>
          <TextField label="User" required help="A name that is new makes a new user." {...bind('user')} />
          <ChoiceField label="Role" options={ROLES} {...bind('role')} />
          {role === 'member' && <TextField label="Tenants" required {...bind('tenants')} />}
          {takesClusters && (
            <TextField
              label="Clusters"
              help="Such as dev, stage. Leave it empty for every cluster."
              {...bind('clusters')}
            />
          )}
        </>
      )}
      <TextField label="Label" help="What it is for." {...bind('label')} />
      <ChoiceField<string> label="Lifetime" options={LIFETIMES} {...bind('expiresIn')} />
    </Dialog>
  );
}

function Secret({ issued, onClose }: { issued: Schemas['IssuedToken']; onClose: () => void }): ReactNode {
  return (
    <Modal isOpen variant="small" onClose={onClose} aria-labelledby="secret-title">
      <ModalHeader
        labelId="secret-title"
        title={`${issued.user}’s new token`}
        description="Copy it now. It is never shown again."
      />
      <ModalBody>
        <Copyable label="The token" text={issued.token} />
      </ModalBody>
      <ModalFooter>
        <Button onClick={onClose}>Done</Button>
      </ModalFooter>
    </Modal>
  );
}
