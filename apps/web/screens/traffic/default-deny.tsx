import { Button } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { samplingWords, windowWords } from '#wording';
import { answer, api, type Schemas } from '../../api/client.ts';
import { get, useCommand } from '../../api/queries.ts';
import { useCluster, useMay } from '../../api/session.ts';
import { ConnectionList } from '../../ui/connection-list.tsx';
import { PolicyDiffs } from '../../ui/diff.tsx';
import { Findings } from '../../ui/findings.tsx';
import { CheckField } from '../../ui/forms.tsx';
import { ImpactView } from '../../ui/impact/impact.tsx';
import { useOpenChange } from '../../ui/links.tsx';
import { NamespacePicker, useSomeNamespaces } from '../../ui/namespace-picker.tsx';
import { Panel, Screen, Tabbed } from '../../ui/screen.tsx';
import { Empty, Failure, Loaded, Notice } from '../../ui/states.tsx';
import { Upkeep } from '../../ui/upkeep.tsx';
import { counted, list } from '../../ui/words.tsx';
import { Deciding, FlowTable, Grounds, Sighting } from './parts.tsx';

type Suggestion = Schemas['Suggestion'];
type Step = keyof typeof STEPS;

const STEPS = { seen: '1. What we saw', policies: '2. What we suggest', impact: '3. What would close' } as const;

const LEFT_OUT = {
  dropped: 'It is being dropped already',
  denied: 'It is denied today, and never seen to arrive',
  unresolved: 'An end could not be resolved',
  gone: 'An end is no longer in the inventory',
} as const;

/** Walks a team from an open namespace to a default deny that keeps what it uses. */
export function DefaultDeny(): ReactNode {
  const search = useSearch({ from: '/shell/clusters/$cluster/traffic/default-deny' });
  const navigate = useNavigate({ from: '/clusters/$cluster/traffic/default-deny' });
  const { name: cluster } = useCluster();
  const namespaces = useSomeNamespaces();
  const names = namespaces.data ?? [];
  const namespace = search.namespace ?? (names.length === 1 ? names[0] : undefined);
  const { step = 'seen', ingressOnly } = search;
  const set = (part: typeof search): Promise<void> => navigate({ search: { ...search, ...part } });
  return (
    <Screen
      title={`Move ${namespace ?? 'a namespace'} to default deny`}
      summary="Keep what was seen or declared, and close the rest. Nothing is sent until the last step."
      parent={
        <Link to="/clusters/$cluster/traffic" params={{ cluster }}>
          Traffic
        </Link>
      }
      actions={<NamespacePicker value={namespace} onChange={(chosen) => set({ namespace: chosen, step: undefined })} />}
    >
      <CheckField
        label="Leave outgoing connections as they are"
        value={ingressOnly ?? false}
        onChange={(on) => void set({ ingressOnly: on || undefined })}
      />
      <Loaded query={namespaces} empty={<Empty title="There is no namespace of yours in the inventory" />}>
        {() =>
          namespace ? (
            <Walk namespace={namespace} ingressOnly={ingressOnly} step={step} onStep={(next) => set({ step: next })} />
          ) : (
            <Empty title="Choose a namespace" />
          )
        }
      </Loaded>
    </Screen>
  );
}

interface Stepping {
  step: Step;
  onStep: (step: Step) => unknown;
}

function Walk({
  namespace,
  ingressOnly,
  step,
  onStep,
}: Stepping & { namespace: string; ingressOnly?: true }): ReactNode {
  const { name: cluster } = useCluster();
  const query = { namespace, ingressOnly: ingressOnly && 'true' };
  const suggested = useQuery(get('/clusters/{cluster}/traffic/suggestion', { path: { cluster }, query }));
  return (
    <Loaded query={suggested}>
      {(suggestion) => (
        <Tabbed label="Steps" tabs={STEPS} current={step} onSelect={onStep}>
          {step !== 'impact' && <Grounds {...suggestion} />}
          {step === 'seen' ? (
            <>
              <WhatWeSaw {...suggestion} />
              <div>
                <Button onClick={() => void onStep('policies')}>Next: what we suggest</Button>
              </div>
            </>
          ) : (
            <Proposal suggestion={suggestion} step={step} onStep={onStep} />
          )}
        </Tabbed>
      )}
    </Loaded>
  );
}

function WhatWeSaw({ namespace, kept, leftOut }: Suggestion): ReactNode {
  const reason = ({ seen, declaredBy, openerUnknown, partly, blockedBy }: Schemas['KeptFlow']): ReactNode => (
    <>
      {seen && <Sighting {...seen} />}
      {declaredBy && <div>Declared by {declaredBy}</div>}
      {openerUnknown && <div className="tl-muted tl-small">Perhaps only replies.</div>}
      {partly && <div className="tl-muted tl-small">Only the addresses that are admitted today.</div>}
      {blockedBy && (
        <div className="tl-small">
          Another rule still stops it. <Deciding deciding={blockedBy} />
        </div>
      )}
    </>
  );
  return (
    <>
      {!kept.some(({ seen }) => seen) && (
        <Notice variant="warning" title={`No traffic of ${namespace} was seen`}>
          Only DNS and what is declared would stay open. Switch on flow logs for it first.
        </Notice>
      )}
      {kept.length > 0 && (
        <Panel title="These stay open" summary="Is anything missing, such as a monthly job or a failover?" flush>
          <FlowTable label="Kept" rows={kept} columns={{ Why: reason }} />
        </Panel>
      )}
      {leftOut.length > 0 && (
        <Panel title="These were seen, and get no rule" flush>
          <FlowTable
            label="Left out"
            rows={leftOut}
            first={10}
            columns={{ Seen: (it) => <Sighting {...it} />, Why: (it) => LEFT_OUT[it.reason] }}
          />
        </Panel>
      )}
    </>
  );
}

function Proposal({ suggestion, step, onStep }: Stepping & { suggestion: Suggestion }): ReactNode {
  const { namespace, revision, yaml, replaces, kept, traffic } = suggestion;
  const { name: cluster } = useCluster();
  const openChange = useOpenChange();
  const mayPropose = useMay('propose');
  const params = { path: { cluster } };
  const draft = { files: [{ name: `${namespace}.yaml`, content: yaml }], delete: replaces, baseRevision: revision };
  const dryRun = useQuery({
    queryKey: ['dry-run', cluster, draft],
    queryFn: ({ signal }) => answer(api.POST('/clusters/{cluster}/dry-run', { params, body: draft, signal })),
    enabled: mayPropose && suggestion.proved,
  });
  const submit = useCommand(() => {
    const seen =
      traffic.sources.length > 0 ? ` The traffic is ${windowWords(traffic)}, in ${samplingWords(traffic)}.` : '';
    const description = `Keeps ${counted(kept.length, 'declared or seen flow')}.${seen}`;
    const body = { ...draft, title: `Move ${namespace} to default deny`, description };
    return api.POST('/clusters/{cluster}/changes', { params, body });
  }, openChange);
  if (!suggestion.proved)
    return (
      <Panel title="No policy could be proved to keep these, so nothing is suggested" flush>
        <FlowTable label="Not proved" rows={suggestion.unproved} columns={{}} />
      </Panel>
    );
  if (!mayPropose) return <Empty title="Your role cannot propose changes" />;
  return (
    <Loaded query={dryRun}>
      {({ edits, upkeep, findings, impact }) => {
        if (edits.length === 0) return <Empty title={`${namespace} has these policies already`} />;
        return step === 'policies' ? (
          <>
            <Proof {...suggestion} />
            <PolicyDiffs edits={edits} />
            <Upkeep edits={upkeep} />
            <div>
              <Button onClick={() => void onStep('impact')}>Next: what would close</Button>
            </div>
          </>
        ) : (
          <>
            {impact.traffic &&
              impact.breaks?.length === 0 &&
              !impact.caveats?.some(({ code }) => code.endsWith('-traffic')) && (
                <Notice variant="success" title="Nothing that was seen or declared would break" />
              )}
            <ImpactView impact={impact} />
            {findings.length > 0 && (
              <Panel title="Before you send it" flush>
                <Findings findings={findings} />
              </Panel>
            )}
            <Failure error={submit.error} />
            <div>
              <Button isLoading={submit.isPending} isDisabled={submit.isPending} onClick={() => submit.mutate()}>
                Send for approval
              </Button>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

function Proof({ kept, stays, extra, wholeNamespaces = [] }: Suggestion): ReactNode {
  return (
    <Notice variant="success" title={`Proved: these policies keep ${counted(kept.length, 'declared or seen flow')}`}>
      {stays.length > 0 && <p>{list(stays)} will stay, with all that they allow.</p>}
      {wholeNamespaces.length > 0 && (
        <p>Other teams’ labels are not yours to see, so the rules name every workload of {list(wholeNamespaces)}.</p>
      )}
      <ConnectionList title="They also allow" connections={extra} />
    </Notice>
  );
}
