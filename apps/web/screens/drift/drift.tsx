import { Button } from '@patternfly/react-core';
import type { ReactNode } from 'react';
import { ownerWords } from '#wording';
import { api, type Schemas } from '../../api/client.ts';
import { useCommand } from '../../api/queries.ts';
import { useCluster, useMay } from '../../api/session.ts';
import { ChangeLink } from '../../ui/change-list.tsx';
import { Copyable } from '../../ui/copyable.tsx';
import { AgentStep, useDrift } from '../../ui/delivery.tsx';
import { DiffLines } from '../../ui/diff.tsx';
import { HandoverButton } from '../../ui/handover.tsx';
import { ImpactView } from '../../ui/impact/impact.tsx';
import { useOpenChange } from '../../ui/links.tsx';
import { PolicyName } from '../../ui/network.tsx';
import { Panel, Screen } from '../../ui/screen.tsx';
import { Empty, Failure, Loaded, Notice } from '../../ui/states.tsx';
import { StepwiseEach, StepwiseList } from '../../ui/stepwise.tsx';
import { number, Time, withCode } from '../../ui/words.tsx';

const KINDS: Record<Schemas['DriftKind'], string> = {
  missing: 'Merged, but gone from the cluster',
  edited: 'Edited in the cluster',
  unknown: 'In the cluster, but never merged',
};

export function Drift(): ReactNode {
  return (
    <Screen
      title="Drift"
      summary="Where the live cluster differs from what was merged, and what that opens and closes."
    >
      <Loaded query={useDrift()}>
        {(drift) => (
          <>
            <ul className="tl-steps">
              <AgentStep agent={drift.agent} />
            </ul>
            {drift.agent.state === 'never-reported' ? <AgentSetUp /> : <Differences drift={drift} />}
          </>
        )}
      </Loaded>
    </Screen>
  );
}

function AgentSetUp(): ReactNode {
  const { name: cluster } = useCluster();
  if (!useMay('administer')) return <p className="tl-muted">An admin can run Tierline’s agent, which watches it.</p>;
  const commands = [
    `tierline token create --user ${cluster}-agent --role agent --cluster ${cluster} --expires-in never`,
    `TIERLINE_SERVER=${location.origin} TIERLINE_TOKEN=... tierline agent`,
  ];
  return (
    <Panel
      className="tl-readable"
      title="Run the agent"
      summary="It only reads the cluster. This page moves on by itself once it reports."
    >
      <Copyable text={commands.join('\n')} label="The agent’s commands" />
      <p className="tl-muted">
        It watches the cluster of your current kubeconfig context, and its reports replace the inventory here. To run it
        inside the cluster, use the Helm chart or <code>deploy/agent.yaml</code>.
      </p>
    </Panel>
  );
}

function Differences({ drift }: { drift: Schemas['Drift'] }): ReactNode {
  const { agent, total, items, impact, notApplied, heldBack, contested, invalid } = drift;
  return (
    <>
      {invalid.map(({ policy, faults }) => (
        <Notice key={policy} variant="danger" title={`${policy} is faulty in the cluster`}>
          <p className="tl-prose">{withCode(faults.join('\n'))}</p>
        </Notice>
      ))}
      {total === 0 ? (
        <div className="tl-panel">
          <Empty
            title={agent.state === 'live' ? 'Nothing has drifted' : 'Nothing had drifted when the agent last reported'}
          />
        </div>
      ) : (
        <ImpactView impact={impact} />
      )}
      <StepwiseEach items={items} first={10} find={{ of: 'drifted policies', textOf: ({ policy }) => policy }}>
        {(item) => <DriftedPolicy key={item.policy} item={item} />}
      </StepwiseEach>
      {items.length < total && (
        <p className="tl-muted">
          Only {items.length} of {number(total)} drifted policies are listed.
        </p>
      )}
      <Contested policies={contested} />
      <Awaited
        policies={notApplied}
        title="Merged, and not yet in the cluster"
        summary="These are on their way, and do not count as drift."
      />
      <Awaited
        policies={heldBack}
        title="Held back from the export"
        summary="Their namespace does not exist. They are exported again when it does."
      />
    </>
  );
}

function Awaited({ policies, title, summary }: { policies: string[]; title: string; summary: string }): ReactNode {
  if (policies.length === 0) return null;
  return (
    <Panel flush title={title} summary={summary}>
      <StepwiseList items={policies} first={10} find={{ of: 'policies', textOf: String }} className="tl-list">
        {(policy) => (
          <li key={policy}>
            <PolicyName id={policy} />
          </li>
        )}
      </StepwiseList>
    </Panel>
  );
}

function DriftedPolicy({ item }: { item: Schemas['DriftedPolicy'] }): ReactNode {
  const { policy, kind, since, merged, live, adoptable, adoptedBy } = item;
  const { name: cluster } = useCluster();
  const mayPropose = useMay('propose');
  const openChange = useOpenChange();
  const adopt = useCommand(
    () => api.POST('/clusters/{cluster}/drift/adopt', { params: { path: { cluster } }, body: { policies: [policy] } }),
    openChange,
  );
  return (
    <Panel
      flush
      title={<PolicyName id={policy} />}
      summary={
        <>
          {KINDS[kind]} · <Time at={since} />
        </>
      }
      actions={
        adoptedBy !== undefined ? (
          <ChangeLink cluster={cluster} id={adoptedBy}>
            Change {adoptedBy} proposes to adopt it
          </ChangeLink>
        ) : (
          adoptable &&
          mayPropose && (
            <Button variant="secondary" size="sm" isDisabled={adopt.isPending} onClick={() => adopt.mutate()}>
              Adopt through review
            </Button>
          )
        )
      }
    >
      <Failure error={adopt.error} />
      {kind !== 'missing' && live === undefined ? (
        <Empty title="The live policy is invalid, so what it opens and closes is not known" />
      ) : (
        <DiffLines edit={{ policy, before: merged, after: live }} />
      )}
    </Panel>
  );
}

function Contested({ policies }: { policies: Schemas['Drift']['contested'] }): ReactNode {
  if (policies.length === 0) return null;
  return (
    <Panel
      flush
      title="Exported by Tierline, and marked as another’s"
      summary="Two programs may be writing these. Hand them back, or remove them from the other owner and take its marks off."
    >
      <StepwiseList items={policies} first={10} className="tl-list">
        {({ policy, owner }) => (
          <li key={policy}>
            <div className="tl-row">
              <PolicyName id={policy} />
              <span className="tl-muted tl-grow">{ownerWords(owner)}</span>
              <HandoverButton policy={policy} way="handBack" />
            </div>
          </li>
        )}
      </StepwiseList>
    </Panel>
  );
}
