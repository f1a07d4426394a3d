import { type ReactNode, useState } from 'react';
import type { Schemas } from '../../api/client.ts';
import { useCluster, useMay, useMe } from '../../api/session.ts';
import { ButtonLink, Panel, Screen } from '../../ui/screen.tsx';
import { Empty } from '../../ui/states.tsx';
import { Time } from '../../ui/words.tsx';
import { ImportOutcome } from '../onboarding/import-effects.tsx';
import { Import } from '../onboarding/import.tsx';
import { GrantsToSeeTo } from '../grants/list.tsx';
import { RequestsWithAdmins } from '../requests/list.tsx';
import { IsolationBehind } from '../settings/isolation.tsx';
import { LapsedGuarantees } from '../settings/lapsed-guarantees.tsx';
import { TenantConflicts } from '../settings/tenant-conflicts.tsx';
import { Delivery } from './delivery.tsx';
import { Figures } from './figures.tsx';
import { CurrentFindings, FindingCaveats } from './findings.tsx';
import './overview.css';
import { RecentMerges, WaitingForOthers, WaitingForYou } from './queue.tsx';
import { FlaggedRevisions, Guarantees } from './guarantees.tsx';

export function Overview(): ReactNode {
  const { name: cluster, profile, revision, updatedAt, counts } = useCluster();
  const mayPropose = useMay('propose');
  const isMember = useMe().role === 'member';
  const mayImport = useMay('administer');
  const [imported, setImported] = useState<Schemas['FilesImported']>();
  const isEmpty = counts?.namespaces === 0;

  return (
    <Screen
      title={cluster}
      summary={
        <>
          Revision {revision}, <Time at={updatedAt} /> · {profile} profile
        </>
      }
      actions={
        mayPropose &&
        !isEmpty && (
          <>
            <ButtonLink
              variant={isMember ? 'secondary' : 'primary'}
              to="/clusters/$cluster/editor"
              params={{ cluster }}
            >
              Propose a change
            </ButtonLink>
            {isMember && (
              <ButtonLink to="/clusters/$cluster/requests/new" params={{ cluster }}>
                Ask for access
              </ButtonLink>
            )}
          </>
        )
      }
    >
      <ImportOutcome outcome={imported} />
      {isEmpty && !mayImport && <Empty title="This cluster has no inventory yet">An admin must import it.</Empty>}
      {isEmpty && mayImport && (
        <Panel
          className="tl-readable"
          title="Step 2 of 2: import its inventory"
          summary="This page moves on by itself once it has arrived."
        >
          <Import onImported={setImported} />
        </Panel>
      )}
      {!isEmpty && (
        <>
          <IsolationBehind />
          <Figures />
          <div className="tl-columns">
            <WaitingForYou />
            <div className="tl-stack">
              <RequestsWithAdmins />
              <GrantsToSeeTo />
              <Delivery />
              <FlaggedRevisions />
            </div>
          </div>
          <Guarantees />
          <LapsedGuarantees first={3} />
          <TenantConflicts first={3} />
          <CurrentFindings />
          <FindingCaveats />
          <div className="tl-columns">
            <WaitingForOthers />
            <RecentMerges />
          </div>
        </>
      )}
    </Screen>
  );
}
