import { useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Flow } from '#engine';
import { get } from '../../api/queries.ts';
import { useCluster, useMay } from '../../api/session.ts';
import { AGENT_POLL_MS, useAgentState, useAsking, type When } from '../../api/when.ts';
import { Caveats } from '../../ui/caveats.tsx';
import { flowIn } from '../../ui/flows.ts';
import { RevisionPicker } from '../../ui/revision-picker.tsx';
import { ButtonLink, Screen } from '../../ui/screen.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Blame } from './blame.tsx';
import { FlowForm } from './flow-form.tsx';
import { Journey } from './journey.tsx';
import { SinceSeen } from './since-seen.tsx';
import { Verdict } from './verdict.tsx';

export function Trace(): ReactNode {
  const search = useSearch({ from: '/shell/clusters/$cluster/trace' });
  const navigate = useNavigate({ from: '/clusters/$cluster/trace' });
  const { revision } = search;
  const flow = flowIn(search);
  return (
    <Screen
      title="Trace"
      summary="Whether one connection gets through, and which rule decides it."
      actions={
        <RevisionPicker
          value={revision}
          onChange={(chosen) => navigate({ search: (old) => ({ ...old, revision: chosen }), replace: true })}
        />
      }
    >
      <FlowForm
        flow={search}
        revision={revision === 'live' ? undefined : revision}
        words={{ from: 'From', to: 'To', outside: 'IP address', submit: 'Trace' }}
        onSubmit={(asked) => navigate({ search: { ...asked, revision } })}
      >
        {flow ? (
          <Answer key={JSON.stringify(flow)} flow={flow} revision={revision} blame={search.blame} seen={search.seen} />
        ) : (
          <Empty title="Choose two ends and a port">
            A connection must be allowed twice: as it leaves its source, and as it arrives. An end is a workload or pod,{' '}
            <code>node:NAME</code>, an IP address or, as the destination, a Service: <code>service:shop/api</code>, or
            its DNS name, such as <code>api.shop</code>.
          </Empty>
        )}
      </FlowForm>
    </Screen>
  );
}

function Answer(props: { flow: Flow; revision?: When; blame?: boolean; seen?: number }): ReactNode {
  const { flow, revision, blame, seen } = props;
  const { name: cluster } = useCluster();
  const asking = useAsking(revision);
  const mayAsk = useMay('propose') && revision === undefined;
  const query = useQuery({
    ...get('/clusters/{cluster}/trace', { path: { cluster }, query: { ...flow, ...asking.query, advise: 'true' } }),
    ...asking.options,
    // No event says that pods have moved, and an address or a node may then get another verdict.
    ...(useAgentState() === 'live' && { staleTime: 0, refetchInterval: AGENT_POLL_MS }),
  });
  return (
    <Loaded query={query}>
      {(trace) => (
        <div className="tl-stack tl-answer" aria-busy={query.isPlaceholderData}>
          <Verdict trace={trace} revision={revision}>
            {trace.live && (
              <ButtonLink
                variant="secondary"
                to="/clusters/$cluster/trace"
                params={{ cluster }}
                search={{ ...flow, revision: 'live' }}
              >
                Trace it live
              </ButtonLink>
            )}
            {!blame && revision !== 'live' && (
              <ButtonLink
                variant="secondary"
                to="/clusters/$cluster/trace"
                params={{ cluster }}
                search={{ ...flow, revision, seen, blame: true }}
                replace
              >
                What changed this?
              </ButtonLink>
            )}
            {mayAsk && trace.template && (
              <ButtonLink
                to="/clusters/$cluster/requests/templates"
                params={{ cluster }}
                search={{ namespace: trace.template.namespace, template: trace.template.name }}
              >
                Allow it with the {trace.template.name} template
              </ButtonLink>
            )}
            {mayAsk && trace.verdict === 'deny' && (
              <ButtonLink
                variant={trace.template ? 'secondary' : 'primary'}
                to="/clusters/$cluster/requests/new"
                params={{ cluster }}
                search={flow}
              >
                Ask for access
              </ButtonLink>
            )}
          </Verdict>
          {revision === undefined && !query.isPlaceholderData && <SinceSeen flow={flow} now={trace} seen={seen} />}
          <Caveats caveats={trace.caveats} />
          {blame && revision !== 'live' && <Blame flow={flow} revision={asking.revision} verdict={trace.verdict} />}
          <Journey trace={trace} revision={revision} />
        </div>
      )}
    </Loaded>
  );
}
