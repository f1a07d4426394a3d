import { AlertActionLink } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { Link, Navigate, useParams, useSearch } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { Schemas } from '../../api/client.ts';
import { get } from '../../api/queries.ts';
import { AGENT_POLL_MS } from '../../api/when.ts';
import { NotFound } from '../../frame/dead-ends.tsx';
import { integer } from '../../frame/search.ts';
import { ChangeLink } from '../../ui/change-list.tsx';
import { PolicyDiffs } from '../../ui/diff.tsx';
import { Findings, hasInvalidPolicy } from '../../ui/findings.tsx';
import { Breaks } from '../../ui/impact/breaks.tsx';
import type { Between } from '../../ui/impact/half.tsx';
import { ImpactView } from '../../ui/impact/impact.tsx';
import { StatusLabel } from '../../ui/labels.tsx';
import { Rivals } from '../../ui/approval-requirements.tsx';
import { Panel, Screen } from '../../ui/screen.tsx';
import { Empty, Failure, Loading, Notice } from '../../ui/states.tsx';
import { Upkeep } from '../../ui/upkeep.tsx';
import { Time } from '../../ui/words.tsx';
import { GrantLink } from '../grants/list.tsx';
import { ActionDialog, type Intent } from './action-dialog.tsx';
import { Actions, WaiveButton } from './actions.tsx';
import { Conflict } from './conflict.tsx';
import { Discussion } from './discussion.tsx';
import { useHeld } from './held.ts';
import { LiveImpact } from './live-impact.tsx';
import { Notices } from './notices.tsx';
import { Progress } from './progress.tsx';
import { Promotion } from './promotion.tsx';
import './review.css';
import { EarlierVersion, SinceLastSeen, VersionMenu } from './versions.tsx';

type Change = Schemas['Change'];

const STALE_POLL_MS = 1000;

export function ReviewAtAddress(): ReactNode {
  const { cluster, id = '' } = useParams({ strict: false });
  const version = integer(useSearch({ strict: false }).version);
  const isNumber = integer(id) !== undefined;
  const {
    data: change,
    error,
    refetch,
    isFetchedAfterMount,
  } = useQuery({
    ...get('/changes/{id}', { path: { id: Number(id) } }),
    enabled: isNumber,
    // The page keeps the first version that it shows, which must not be one from the cache.
    staleTime: 0,
    // An evaluation that finds nothing new makes no event, so no update announces that it is done.
    refetchInterval: ({ state: { data } }) =>
      data?.stale ? STALE_POLL_MS : data?.delivery?.enforcement && AGENT_POLL_MS,
  });
  if (!isNumber) return <NotFound />;
  if (change && change.cluster !== cluster) {
    return <Navigate replace to="/clusters/$cluster/changes/$id" params={{ cluster: change.cluster, id }} />;
  }
  const failure = <Failure error={error} onRetry={refetch} />;
  if (change && version !== undefined && version !== change.version)
    return <EarlierVersion change={change} version={version} />;
  if (change && isFetchedAfterMount) return <Review key={change.id} latest={change} failure={failure} />;
  return error ? <Screen title={`Change ${id}`}>{failure}</Screen> : <Loading />;
}

function Review({ latest, failure }: { latest: Change; failure: ReactNode }): ReactNode {
  const { change, moved, showLatest, showWhenThere } = useHeld(latest);
  const { id, cluster, findings, edits } = change;
  const [intent, setIntent] = useState<Intent>();
  // Kept here, so that closing a dialog loses nothing that was typed in it.
  const [typed, setTyped] = useState<Record<string, string>>({});
  const topic = `${intent?.action} ${intent?.finding?.fingerprint}`;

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
      actions={
        <>
          <Actions change={change} moved={moved} onChoose={setIntent} />
          <VersionMenu change={change} />
        </>
      }
    >
      {failure}
      {moved && (
        <Notice
          variant="warning"
          role="alert"
          title={
            latest.version === change.version
              ? 'The effect or the findings of this change have moved since you opened it'
              : `This change was revised to version ${latest.version} while you were reading`
          }
          actionLinks={<AlertActionLink onClick={showLatest}>Show it as it is now</AlertActionLink>}
        >
          The page still shows what you opened, which can no longer be approved.
        </Notice>
      )}
      <Notices change={change} />
      {change.conflicts.length > 0 && change.actions.includes('revise') && !moved && (
        <Conflict change={change} onRebased={showWhenThere} />
      )}
      <Rivals rivals={change.rivals} />
      {change.view !== 'affected' && <SinceLastSeen change={change} />}
      {change.description && <p className="tl-prose tl-description">{change.description}</p>}
      <Promotion change={change} moved={moved} />
      {hasImpact(change) && <Breaks impact={change.impact} />}
      {findingsPanel('Error findings', errors)}
      <ImpactOf change={change} moved={moved} />
      <div className="tl-with-aside tl-review">
        <div className="tl-stack">
          {findingsPanel(errors.length > 0 ? 'Other findings' : 'Findings', advice)}
          {edits.length > 0 && (
            <Panel title="Policies" flush>
              <PolicyDiffs edits={edits} />
            </Panel>
          )}
          <Upkeep edits={change.upkeep} />
          {change.view !== 'affected' && <Discussion change={change} />}
        </div>
        {(change.view !== 'affected' || change.delivery) && <Progress change={change} />}
      </div>
      {intent && (
        <ActionDialog
          change={change}
          moved={moved}
          intent={intent}
          text={typed[topic] ?? ''}
          onType={(text) => setTyped({ ...typed, [topic]: text })}
          onClose={() => setIntent(undefined)}
        />
      )}
    </Screen>
  );
}

function Byline({ change }: { change: Change }): ReactNode {
  const { cluster, status, author, createdAt, version, reverts, expiryRevert, requests, grant, ends } = change;
  const expiresAt = grant ? grant.until : change.expiresAt;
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
        {requests.map((request) => (
          <span key={request}>
            {' '}
            · answers{' '}
            <Link to="/clusters/$cluster/requests/$id" params={{ cluster, id: String(request) }}>
              request {request}
            </Link>
          </span>
        ))}
        {ends && (
          <>
            {' '}
            · ends <GrantLink id={ends} />
          </>
        )}
        {grant && requests.length === 0 && (
          <>
            {' '}
            · <GrantLink id={grant.id} />
          </>
        )}
        {expiresAt && !grant?.ended && (
          <>
            {' '}
            · ends <Time at={expiresAt} />
          </>
        )}
        {expiryRevert !== undefined && !grant && (
          <>
            , revert submitted as <ChangeLink cluster={cluster} id={expiryRevert} />
          </>
        )}
      </span>
    </div>
  );
}

/** An impact that was not worked out is empty, and must not read as "nothing changes". */
function hasImpact({ status, failure, evaluatedAt, findings }: Change): boolean {
  return status !== 'evaluating' && !failure && evaluatedAt !== undefined && !hasInvalidPolicy(findings);
}

function ImpactOf({ change, moved }: { change: Change; moved: boolean }): ReactNode {
  if (change.status === 'evaluating') {
    return (
      <div className="tl-panel">
        <Empty title="Working out which connections open and close…" />
      </div>
    );
  }
  if (!hasImpact(change)) return null;
  // A part is costly to work out, and holds for as long as the evaluation does.
  const between: Between = (query) => {
    const read = get('/changes/{id}/impact', { path: { id: change.id }, query });
    return { ...read, queryKey: [...read.queryKey, change.version, change.evaluatedAt], staleTime: 'static' };
  };
  // The server has parts only of the latest version.
  return (
    <>
      <ImpactView impact={change.impact} between={moved ? undefined : between} withoutBreaks />
      {!moved && change.impact.caveats?.some(({ code }) => code === 'live-differs') && <LiveImpact id={change.id} />}
    </>
  );
}
