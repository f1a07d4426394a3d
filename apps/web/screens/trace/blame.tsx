import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Flow } from '#engine';
import { answer, api, type Schemas } from '../../api/client.ts';
import { useCluster } from '../../api/session.ts';
import { AttributedRule } from '../../ui/attributed-rule.tsx';
import { ChangeLink } from '../../ui/change-list.tsx';
import { VerdictLabel } from '../../ui/labels.tsx';
import { TraceLink } from '../../ui/links.tsx';
import { causeOf, Provenance } from '../../ui/revision-list.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Loaded, Notice } from '../../ui/states.tsx';

type Flip = NonNullable<Schemas['Blame']['flip']>;

/** The server searches a stretch of history at a time. The rules are those of the revision that it starts from. */
async function blame(cluster: string, flow: Flow, latest: number, signal: AbortSignal): Promise<Schemas['Blame']> {
  const from = (revision: number): Promise<Schemas['Blame']> =>
    answer(
      api.GET('/clusters/{cluster}/blame', {
        params: { path: { cluster }, query: { ...flow, revision, latest } },
        signal,
      }),
    );
  const first = await from(latest);
  let last = first;
  while (last.continueAt !== undefined) last = await from(last.continueAt);
  return { ...first, flip: last.flip, podsMoved: last.podsMoved };
}

/** Pods that move can change the `verdict` within one revision. */
export function Blame(props: { flow: Flow; revision: number; verdict: Schemas['Trace']['verdict'] }): ReactNode {
  const { flow, revision, verdict } = props;
  const { name: cluster } = useCluster();
  const query = useQuery({
    queryKey: ['blame', cluster, flow, revision, verdict],
    queryFn: ({ signal }) => blame(cluster, flow, revision, signal),
    staleTime: 'static',
  });
  return (
    <Panel title="What changed this?">
      <Loaded query={query}>
        {({ flip, podsMoved, rules }) => (
          <>
            {flip && <Causes flow={flow} flip={flip} />}
            {podsMoved && <p>Pods have moved since the last revision, and this verdict comes of where they run now.</p>}
            {!flip && !podsMoved && <p>Nothing: no revision gave it another verdict.</p>}
            {rules.map((rule, index) => (
              <dl key={index} className="tl-fact">
                <dt>Deciding {rule.direction} rule</dt>
                <dd>
                  <AttributedRule rule={rule} revision={revision} />
                </dd>
              </dl>
            ))}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Causes({ flow, flip: { revision, was, after, also = [] } }: { flow: Flow; flip: Flip }): ReactNode {
  return (
    <>
      <Cause revision={revision}>
        {was === 'absent' ? (
          <p>One of its ends first appeared then, and the verdict has been the same ever since.</p>
        ) : (
          <p className="tl-row">
            Turned it from <VerdictLabel value={was} /> to <VerdictLabel value={after.verdict} />
            <TraceLink flow={flow} revision={revision.number - 1}>
              Trace it as it was before
            </TraceLink>
          </p>
        )}
      </Cause>
      {also.length > 0 && <Notice variant="warning" isPlain title="Undoing that change alone would not help" />}
      {also.map((later) => (
        <Cause key={later.number} revision={later}>
          <p className="tl-row">
            Also keeps it at <VerdictLabel value={after.verdict} />
          </p>
        </Cause>
      ))}
    </>
  );
}

function Cause({ revision, children }: { revision: Flip['revision']; children: ReactNode }): ReactNode {
  const { name: cluster } = useCluster();
  const { number, change } = revision;
  return (
    <div className="tl-spread tl-blame">
      <div>
        <p>
          {change ? (
            <ChangeLink cluster={cluster} id={change.id}>
              <strong>{change.title}</strong> #{change.id}
            </ChangeLink>
          ) : (
            <strong>{causeOf(revision)}</strong>
          )}
        </p>
        <p className="tl-muted tl-small">
          <Link to="/clusters/$cluster/revisions/$revision" params={{ cluster, revision: String(number) }}>
            Revision {number}
          </Link>{' '}
          · <Provenance revision={revision} />
        </p>
      </div>
      {children}
    </div>
  );
}
