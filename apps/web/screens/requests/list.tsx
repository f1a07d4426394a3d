import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client.ts';
import { usePages } from '../../api/queries.ts';
import { useCluster, useMay } from '../../api/session.ts';
import { labelsFor } from '../../ui/labels.tsx';
import { PagedList } from '../../ui/paged-list.tsx';
import { ButtonLink, Panel } from '../../ui/screen.tsx';
import { Empty } from '../../ui/states.tsx';
import { StepwiseList } from '../../ui/stepwise.tsx';
import { Time } from '../../ui/words.tsx';
import './requests.css';

export type AccessRequest = Schemas['AccessRequest'];

const StageLabel = labelsFor<AccessRequest['status'] | 'expired' | 'sent-back'>({
  'sent-back': ['Sent back', 'orange'],
  expired: ['Expired unanswered', 'grey'],
  'in-review': ['Awaits approval', 'blue'],
  blocked: ['Blocked', 'red'],
  'with-admins': ['With the admins', 'purple'],
  granted: ['Granted', 'green'],
  revoked: ['Revoked', 'orange'],
  declined: ['Declined', 'grey'],
  withdrawn: ['Withdrawn', 'grey'],
});

export function RequestStatus({ request, compact }: { request: AccessRequest; compact?: boolean }): ReactNode {
  const { status, expired, sentBack } = request;
  const stage = expired ? 'expired' : status;
  return <StageLabel value={sentBack ? 'sent-back' : stage} compact={compact} />;
}

export function isOpen({ status }: AccessRequest): boolean {
  return status === 'in-review' || status === 'blocked' || status === 'with-admins';
}

const REQUESTS = '/clusters/{cluster}/access-requests';

interface PanelProps {
  title: string;
  summary?: string;
  tenant?: string;
  only: (request: AccessRequest) => boolean;
  /** What to say when there is none. Without it, the panel stays away. */
  none?: string;
}

/** Some of the cluster's requests, open ones first. Those that were granted are listed as grants. */
export function RequestPanel({ title, summary, tenant, only, none }: PanelProps): ReactNode {
  const params = { path: { cluster: useCluster().name }, query: { tenant, limit: 200 } };
  const { data = [], hasNextPage } = usePages(REQUESTS, params);
  const wanted = (all: AccessRequest[]): AccessRequest[] =>
    all.filter((it) => !it.grant && only(it)).toSorted((a, b) => Number(isOpen(b)) - Number(isOpen(a)));
  if (!none && wanted(data).length === 0) return null;
  const empty = <Empty title={hasNextPage ? 'None among the latest' : (none ?? 'Nothing matches')} />;
  return (
    <Panel title={title} summary={summary} flush>
      <PagedList of="requests" path={REQUESTS} params={params} empty={empty}>
        {(all) =>
          wanted(all).length === 0 ? (
            empty
          ) : (
            <StepwiseList items={wanted(all)} first={10} className="tl-list">
              {(request) => <Item key={request.id} request={request} />}
            </StepwiseList>
          )
        }
      </PagedList>
    </Panel>
  );
}

function Item({ request }: { request: AccessRequest }): ReactNode {
  const { id, cluster, from, to, protocol, port, requester, reason, createdAt } = request;
  return (
    <li className="tl-spread tl-request">
      <div>
        <Link to="/clusters/$cluster/requests/$id" params={{ cluster, id: String(id) }}>
          <strong>
            {from} → {to}
          </strong>{' '}
          on {protocol} {port}
        </Link>
        <p className="tl-request-reason">{reason}</p>
        <p className="tl-muted tl-small">
          Asked by {requester} · <Time at={createdAt} />
        </p>
      </div>
      <RequestStatus request={request} compact />
    </li>
  );
}

export function AllRequests(): ReactNode {
  return (
    <Link to="/clusters/$cluster/requests" params={{ cluster: useCluster().name }}>
      Access requests
    </Link>
  );
}

/** The two ways to get a policy without writing one. */
export function AskButtons({ namespace }: { namespace?: string }): ReactNode {
  const { name: cluster } = useCluster();
  if (!useMay('propose')) return null;
  return (
    <>
      <ButtonLink
        variant="secondary"
        to="/clusters/$cluster/requests/templates"
        params={{ cluster }}
        search={{ namespace }}
      >
        Common needs
      </ButtonLink>
      <ButtonLink to="/clusters/$cluster/requests/new" params={{ cluster }}>
        Ask for access
      </ButtonLink>
    </>
  );
}

/** For the overview. A request that became a change is among the changes there. */
export function RequestsWithAdmins(): ReactNode {
  return <RequestPanel title="Access requests with the admins" only={({ status }) => status === 'with-admins'} />;
}
