import { useNavigate } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { queryClient } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { get, useCommand } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/forms.tsx';
import { Panel } from '../../ui/screen.tsx';
import { DeletedClusters } from '../onboarding/deleted-clusters.tsx';
import { Opener } from './parts.tsx';

export function Deletion(): ReactNode {
  return (
    <div className="tl-stack tl-readable">
      <Panel
        title="Delete this cluster"
        actions={
          <Opener danger words="Delete the cluster">
            {(close) => <DeleteCluster onClose={close} />}
          </Opener>
        }
      >
        <ul className="tl-bullets">
          <li>It leaves every list, its export stops and its agent is turned away.</li>
          <li>Its open changes and access requests end, for good.</li>
          <li>Its audit trail, its files in Git and the live cluster stay as they are.</li>
          <li>It can be restored until its name is used again.</li>
        </ul>
      </Panel>
      <DeletedClusters />
    </div>
  );
}

function DeleteCluster({ onClose }: { onClose: () => void }): ReactNode {
  const path = { cluster: useCluster().name };
  const [confirm, setConfirm] = useState('');
  const navigate = useNavigate();
  const command = useCommand(
    () => api.DELETE('/clusters/{cluster}', { params: { path, query: { confirm: confirm.trim() } } }),
    async () => {
      // That page lists it, with the way back.
      await navigate({ to: '/new-cluster' });
      queryClient.removeQueries({ queryKey: get('/clusters/{cluster}', { path }).queryKey });
    },
  );
  return (
    <Dialog danger title={`Delete cluster ${path.cluster}?`} confirm="Delete" command={command} onClose={onClose}>
      <TextField
        label="Its name"
        required
        help={`Type ${path.cluster} to confirm.`}
        value={confirm}
        onChange={setConfirm}
      />
    </Dialog>
  );
}
