import { useNavigate, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useCluster, useMay, useMe } from '../../api/session.ts';
import { NamespacePicker } from '../../ui/namespace-picker.tsx';
import { ButtonLink, Screen, Tabbed } from '../../ui/screen.tsx';
import { AclLine } from './acl-line.tsx';
import { Drops } from './drops.tsx';
import { Disagreements, Seen, Unused } from './reports.tsx';
import { Uploads } from './uploads.tsx';

const PARTS = {
  seen: Seen,
  drops: Drops,
  unused: Unused,
  disagreements: Disagreements,
  line: AclLine,
  uploads: Uploads,
};

export function Traffic(): ReactNode {
  const { tab: asked = 'seen', namespace } = useSearch({ from: '/shell/clusters/$cluster/traffic' });
  const navigate = useNavigate({ from: '/clusters/$cluster/traffic' });
  const { name: cluster } = useCluster();
  const [seesAll, mayPropose, isMember] = [useMay('read-all'), useMay('propose'), useMe().role === 'member'];
  const tab = asked === 'uploads' && !seesAll ? 'seen' : asked;
  const Part = PARTS[tab];
  return (
    <Screen
      title="Traffic"
      summary={`What flow logs saw${isMember ? ' to and from your namespaces' : ''}.`}
      actions={
        <>
          {tab !== 'line' && tab !== 'uploads' && (
            <NamespacePicker
              placeholder="All"
              value={namespace}
              onChange={(chosen) => navigate({ search: { tab, namespace: chosen }, replace: true })}
            />
          )}
          {mayPropose && (
            <ButtonLink to="/clusters/$cluster/traffic/default-deny" params={{ cluster }} search={{ namespace }}>
              Move to default deny
            </ButtonLink>
          )}
        </>
      }
    >
      <Tabbed
        label="Traffic"
        tabs={{
          seen: 'Seen',
          drops: 'Dropped',
          unused: 'Unused',
          disagreements: 'Disagreements',
          line: 'Explain a log line',
          ...(seesAll && { uploads: 'Uploads' }),
        }}
        current={tab}
        onSelect={(chosen) => navigate({ search: { tab: chosen, namespace } })}
      >
        <Part namespace={namespace} />
      </Tabbed>
    </Screen>
  );
}
