import { useNavigate, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { usePages } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { CheckField } from '../../ui/forms.tsx';
import { RevisionList } from '../../ui/revision-list.tsx';
import { Panel, Screen, Tabbed } from '../../ui/screen.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Audit } from './audit.tsx';

export function History(): ReactNode {
  const { tab = 'revisions' } = useSearch({ from: '/shell/clusters/$cluster/history' });
  const navigate = useNavigate({ from: '/clusters/$cluster/history' });
  return (
    <Screen title="History" summary="Every state that the cluster has been in, and who did what.">
      <Tabbed
        label="History"
        tabs={{ revisions: 'Revisions', audit: 'Audit trail' }}
        current={tab}
        onSelect={(chosen) => navigate({ search: { tab: chosen } })}
      >
        {tab === 'revisions' ? <Revisions /> : <Audit />}
      </Tabbed>
    </Screen>
  );
}

function Revisions(): ReactNode {
  const { name: cluster } = useCluster();
  const { flagged } = useSearch({ from: '/shell/clusters/$cluster/history' });
  const navigate = useNavigate({ from: '/clusters/$cluster/history' });
  const revisions = usePages('/clusters/{cluster}/revisions', {
    path: { cluster },
    query: { flagged: flagged && 'true', limit: 30 },
  });
  return (
    <Panel
      flush
      title="Revisions"
      summary="An inventory update cannot be refused, so one that opens connections or breaks a guarantee is flagged."
      actions={
        <CheckField
          label="Only flagged"
          value={flagged ?? false}
          onChange={(checked) => void navigate({ search: { flagged: checked || undefined } })}
        />
      }
    >
      <Loaded query={revisions} empty={<Empty title="No revision is flagged" />}>
        {(items) => <RevisionList revisions={items} />}
      </Loaded>
    </Panel>
  );
}
