import { Button } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { Link, useParams } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { GRANT_STEPS } from '#wording';
import type { Schemas } from '../../api/client.ts';
import { get } from '../../api/queries.ts';
import { useMay } from '../../api/session.ts';
import { NotFound } from '../../frame/dead-ends.tsx';
import { RequirementSteps } from '../../ui/approval-requirements.tsx';
import { ChangeLink } from '../../ui/change-list.tsx';
import { traceable } from '../../ui/flows.ts';
import { EndpointLink, TraceLink } from '../../ui/links.tsx';
import { Panel, Screen } from '../../ui/screen.tsx';
import { Failure, Loading, Notice } from '../../ui/states.tsx';
import { list, Moment, Time } from '../../ui/words.tsx';
import { GrantDialog, VERBS } from './dialogs.tsx';
import { Ending } from './ending.tsx';
import { GrantStatus } from './list.tsx';

type Grant = Schemas['GrantDetails'];
type Action = Schemas['GrantAction'];

export function GrantAtAddress(): ReactNode {
  const { cluster, id } = useParams({ from: '/shell/clusters/$cluster/requests/grants/$id' });
  const { data: grant, error, refetch } = useQuery(get('/grants/{id}', { path: { id: Number(id) } }));
  const [action, setAction] = useState<Action>();
  if (grant && grant.cluster !== cluster) return <NotFound />;
  const offered = (Object.keys(VERBS) as Action[]).filter((it) => grant?.actions.includes(it));
  const leads = (it: Action): boolean => it === 'approve-extension' || (it === 'extend' && grant?.endsSoon === true);
  return (
    <Screen
      title={grant?.flow ? `${grant.flow.from} → ${grant.flow.to}` : (grant?.title ?? `Grant ${id}`)}
      parent={
        <Link to="/clusters/$cluster/requests" params={{ cluster }}>
          Access requests
        </Link>
      }
      summary={grant && <Byline grant={grant} />}
      actions={offered.map((it) => (
        <Button
          key={it}
          variant={leads(it) ? 'primary' : 'secondary'}
          isDanger={it === 'revoke'}
          onClick={() => setAction(it)}
        >
          {VERBS[it]}
        </Button>
      ))}
    >
      <Failure error={error} onRetry={refetch} />
      {!grant && !error && <Loading />}
      {grant && (
        <>
          <Standing grant={grant} />
          <Ending grant={grant} />
          <div className="tl-columns">
            <Facts grant={grant} />
            <History grant={grant} />
          </div>
          {action && <GrantDialog grant={grant} action={action} onClose={() => setAction(undefined)} />}
        </>
      )}
    </Screen>
  );
}

function Byline({ grant }: { grant: Grant }): ReactNode {
  const { id, until, ended } = grant;
  return (
    <div className="tl-row">
      <span role="status">
        <GrantStatus grant={grant} />
      </span>
      <span>
        Grant {id} · {ended && 'ended '}
        {!ended && (until ? 'ends by itself ' : 'no end date')}
        {(ended ?? until) && <Time at={ended?.at ?? until!} />}
      </span>
    </div>
  );
}

/** What has happened to it, and the next step. */
function Standing({ grant }: { grant: Grant }): ReactNode {
  const { cluster, flow, status, ended, extension } = grant;
  const mayAsk = useMay('propose');
  const again = flow && mayAsk && (
    <Link to="/clusters/$cluster/requests/new" params={{ cluster }} search={flow}>
      Ask again
    </Link>
  );
  if (ended) {
    return (
      <Notice variant="info" title={status === 'expired' ? 'It ended on its date' : `${ended.by} ended it`}>
        {ended.reason && <p className="tl-prose">{ended.reason}</p>}
        {again}
      </Notice>
    );
  }
  return (
    <>
      {grant.endFailure && (
        <Notice variant="danger" title="It is still in force, because its end could not be evaluated">
          {grant.endFailure} Tierline tries again every hour, and at once if you revoke it.
        </Notice>
      )}
      {status === 'cut-off' && (
        <Notice variant="warning" title="A later policy denies this connection, although the grant has not ended">
          The trace says which. {again}
        </Notice>
      )}
      {extension && (
        <Panel
          title={
            <>
              {extension.by} asks to keep it{' '}
              {extension.until ? (
                <>
                  until <Moment at={extension.until} />
                </>
              ) : (
                'for good'
              )}
            </>
          }
        >
          {extension.reason && <p className="tl-prose">{extension.reason}</p>}
          <ul className="tl-steps">
            <RequirementSteps needs={extension.needs} />
          </ul>
        </Panel>
      )}
    </>
  );
}

function Facts({ grant }: { grant: Grant }): ReactNode {
  const { kind, flow, holder, reason, until, approvers, extendedBy = [] } = grant;
  return (
    <Panel title="What was granted">
      <dl className="tl-facts">
        {flow && (
          <>
            <dt>Connection</dt>
            <dd>
              <EndpointLink id={flow.from} /> to <EndpointLink id={flow.to} /> on {flow.protocol} {flow.port}.{' '}
              <TraceLink flow={{ ...flow, from: traceable(flow.from), to: traceable(flow.to) }}>
                See the trace
              </TraceLink>
            </dd>
          </>
        )}
        <dt>Asked by</dt>
        <dd>{holder}</dd>
        <dt>Because</dt>
        <dd className="tl-prose">{reason || 'No reason was given'}</dd>
        <dt>Until</dt>
        <dd>{until ? <Moment at={until} /> : 'No end date'}</dd>
        <dt>Approved by</dt>
        <dd>
          {list(approvers) || 'Nobody had to'}
          {kind === 'exception' && ', as an exception to a rule for the whole cluster'}
          {extendedBy.length > 0 && `. Extended by ${list(extendedBy)}`}
        </dd>
      </dl>
    </Panel>
  );
}

function History({ grant: { cluster, history } }: { grant: Grant }): ReactNode {
  return (
    <Panel title="History" flush>
      <ol className="tl-list">
        {history.map(({ kind, by, at, until, change, text }, index) => (
          <li key={index}>
            <strong>{by === 'system' ? 'Tierline' : by}</strong> {GRANT_STEPS[kind]}
            {until && kind !== 'reminded' && (
              <>
                {' '}
                until <Moment at={until} />
              </>
            )}
            {change && (
              <>
                {' '}
                in change <ChangeLink cluster={cluster} id={change} />
              </>
            )}{' '}
            <span className="tl-muted tl-small">
              · <Time at={at} />
            </span>
            {text && <p className="tl-prose tl-muted">{text}</p>}
          </li>
        ))}
      </ol>
    </Panel>
  );
}
