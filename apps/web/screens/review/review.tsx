import { AlertActionLink } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { Link, Navigate, useParams } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { Schemas } from '../../api/client.ts';
import { get } from '../../api/queries.ts';
import { NotFound } from '../../frame/dead-ends.tsx';
import { integer } from '../../frame/search.ts';
import { ChangeLink, isOpen } from '../../ui/change-list.tsx';
import { AGENT_POLL_MS } from '../../ui/delivery.tsx';
import { PolicyDiffs } from '../../ui/diff.tsx';
import { Findings, hasInvalidPolicy } from '../../ui/findings.tsx';
import type { Between } from '../../ui/impact/half.tsx';
import { ImpactView } from '../../ui/impact/impact.tsx';
import { StatusLabel } from '../../ui/labels.tsx';
import { Rivals } from '../../ui/approval-requirements.tsx';
import { Panel, Screen } from '../../ui/screen.tsx';
import { Empty, Failure, Loading, Notice } from '../../ui/states.tsx';
import { Time } from '../../ui/words.tsx';
import { ActionDialog, type Intent } from './action-dialog.tsx';
import { Actions, WaiveButton } from './actions.tsx';
import { Discussion } from './discussion.tsx';
import { Notices } from './notices.tsx';
import { Progress } from './progress.tsx';
import './review.css';

type Change = Schemas['Change'];

export function ReviewAtAddress(): ReactNode {
  const { cluster, id = '' } = useParams({ strict: false });
  const isNumber = integer(id) !== undefined;
  const {
    data: change,
    error,
    refetch,
  } = useQuery({
    ...get('/changes/{id}', { path: { id: Number(id) } }),
    enabled: isNumber,
    refetchInterval: ({ state }) => (state.data?.delivery?.enforcement ? AGENT_POLL_MS : false),
  });
  if (!isNumber) return <NotFound />;
  if (change && change.cluster !== cluster) {
    return <Navigate replace to="/clusters/$cluster/changes/$id" params={{ cluster: change.cluster, id }} />;
  }
  const failure = <Failure error={error} onRetry={refetch} />;
  if (change) return <Review change={change} failure={failure} />;
  return error ? <Screen title={`Change ${id}`}>{failure}</Screen> : <Loading />;
}

function Review({ change, failure }: { change: Change; failure: ReactNode }): ReactNode {
  const { id, cluster, digest, findings, edits } = change;
  const [intent, setIntent] = useState<Intent>();

  // The page updates live, but an approval is for the version that the user has read, so only the user updates this.
  const [seen, setSeen] = useState(digest);
  if (seen === undefined && digest !== undefined) setSeen(digest);
  const moved = isOpen(change) && digest !== undefined && seen !== digest;

  // What blocks a change comes before its impact, and what only advises comes after.
  const errors = findings.filter(({ severity }) => severity === 'error');
  const advice = findings.filter(({ severity }) => severity !== 'error');
  const findingsPanel = (title: string, some: Schemas['Finding'][]): ReactNode =>
    some.length > 0 && (
      <Panel title={title} flush>
        <Findings
          findings={some}
          revision={change.mergedAs}
          actions={(finding) => <WaiveButton change={change} finding={finding} moved={moved} onChoose={setIntent} />}
        />
      </Panel>
    );

  return (
    <Screen
      title={change.title}
      parent={
        <>
          <Link to="/clusters/$cluster/changes" params={{ cluster }} activeOptions={{ exact: true }}>
            Changes
          </Link>{' '}
          <span className="tl-muted">/ #{id}</span>
        </>
      }
      summary={<Byline change={change} />}
      actions={<Actions change={change} moved={moved} onChoose={setIntent} />}
    >
      {failure}
      {moved && (
        <Notice
          variant="warning"
          role="alert"
          title="This change is no longer as it was when you opened it"
          actionLinks={<AlertActionLink onClick={() => setSeen(digest)}>I have read it again</AlertActionLink>}
        >
          Its policies, impact or findings are different. The page shows them as they are now.
        </Notice>
      )}
      <Notices change={change} />
      <Rivals rivals={change.rivals} />
      {change.description && <p className="tl-prose tl-description">{change.description}</p>}
      {findingsPanel('Error findings', errors)}
      <ImpactOf change={change} />
      <div className="tl-with-aside tl-review">
        <div className="tl-stack">
          {findingsPanel(errors.length > 0 ? 'Other findings' : 'Findings', advice)}
          {edits.length > 0 && (
            <Panel title="Policies" flush>
              <PolicyDiffs edits={edits} />
            </Panel>
          )}
          {change.view !== 'affected' && <Discussion change={change} />}
        </div>
        {(change.view !== 'affected' || change.delivery) && <Progress change={change} />}
      </div>
      {intent && <ActionDialog change={change} digest={seen} intent={intent} onClose={() => setIntent(undefined)} />}
    </Screen>
  );
}

function Byline({ change }: { change: Change }): ReactNode {
  const { cluster, status, author, createdAt, version, reverts, expiresAt, expiryRevert } = change;
  return (
    <div className="tl-row">
      <span role="status">
        <StatusLabel value={status} />
      </span>
      <span>
        Proposed{' '}
        {author && (
          <>
            by <strong>{author}</strong>
          </>
        )}{' '}
        <Time at={createdAt} />
        {version > 1 && ` · version ${version}`}
        {reverts !== undefined && (
          <>
            {' '}
            · reverts <ChangeLink cluster={cluster} id={reverts} />
          </>
        )}
        {expiresAt && (
          <>
            {' '}
            · expiry <Time at={expiresAt} />
          </>
        )}
        {expiryRevert !== undefined && (
          <>
            , revert submitted as <ChangeLink cluster={cluster} id={expiryRevert} />
          </>
        )}
      </span>
    </div>
  );
}

/** An impact that was not worked out is empty, and must not read as "nothing changes". */
function ImpactOf({ change }: { change: Change }): ReactNode {
  if (change.status === 'evaluating') {
    return (
      <div className="tl-panel">
        <Empty title="Working out which connections open and close…" />
      </div>
    );
  }
  if (change.failure || change.evaluatedAt === undefined || hasInvalidPolicy(change.findings)) return null;
  // A part is costly to work out, and holds for as long as the evaluation does.
  const between: Between = (query) => {
    const read = get('/changes/{id}/impact', { path: { id: change.id }, query });
    return { ...read, queryKey: [...read.queryKey, change.version, change.evaluatedAt], staleTime: 'static' };
  };
  return <ImpactView impact={change.impact} between={between} />;
}
