import { Link } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { Schemas } from '../../api/client.ts';
import { usePages } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { CheckField } from '../../ui/forms.tsx';
import { labelsFor } from '../../ui/labels.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Empty } from '../../ui/states.tsx';
import { DataTable, PagedTable } from '../../ui/table.tsx';
import { list, Moment } from '../../ui/words.tsx';

export type Grant = Schemas['Grant'];

const StageLabel = labelsFor<Grant['status'] | 'ends-soon' | 'extension' | 'end-failed'>({
  'in-force': ['Granted', 'green'],
  'ends-soon': ['Ends soon', 'yellow'],
  extension: ['Extension asked', 'blue'],
  'end-failed': ['End failed', 'red'],
  'cut-off': ['Cut off', 'orange'],
  expired: ['Expired', 'grey'],
  revoked: ['Revoked', 'grey'],
});

export function GrantStatus({ grant, compact }: { grant: Grant; compact?: boolean }): ReactNode {
  const { status, endsSoon, extension, endFailure } = grant;
  if (endFailure) return <StageLabel value="end-failed" compact={compact} />;
  const running = extension ? 'extension' : endsSoon && 'ends-soon';
  return <StageLabel value={(status === 'in-force' && running) || status} compact={compact} />;
}

export function GrantLink({ id, children }: { id: number; children?: ReactNode }): ReactNode {
  return (
    <Link to="/clusters/$cluster/requests/grants/$id" params={{ cluster: useCluster().name, id: String(id) }}>
      {children ?? `grant ${id}`}
    </Link>
  );
}

const what = ({ id, flow, title }: Grant): ReactNode => (
  <GrantLink id={id}>{flow ? `${flow.from} → ${flow.to} on ${flow.protocol} ${flow.port}` : title}</GrantLink>
);
const status = (grant: Grant): ReactNode => <GrantStatus grant={grant} compact />;

function end({ until, ended }: Grant): ReactNode {
  if (!ended) return until ? <Moment at={until} /> : 'No end date';
  return (
    <>
      <Moment at={ended.at} />
      {ended.by !== 'system' && (
        <div className="tl-muted tl-small">
          By {ended.by}
          {ended.reason && `: ${ended.reason}`}
        </div>
      )}
    </>
  );
}

/** What is in force, until when and on whose approval. */
export function GrantPanel({ tenant }: { tenant?: string }): ReactNode {
  const { name: cluster } = useCluster();
  const [all, setAll] = useState(false);
  const query = { ended: all ? undefined : 'false', tenant, limit: 50 };
  return (
    <Panel
      title="Granted access"
      summary="Each ends by itself on its date. Open one to extend it, or to end it now."
      actions={<CheckField label="Also those that have ended" value={all} onChange={setAll} />}
      flush
    >
      <PagedTable
        label="Granted access"
        of="grants"
        path="/clusters/{cluster}/grants"
        params={{ path: { cluster }, query }}
        empty={<Empty title={all ? 'Nothing has been granted' : 'No granted access is in force'} />}
        keyOf={({ id }) => id}
        columns={{
          Access: what,
          Status: status,
          Until: end,
          'Asked by': ({ holder }) => holder,
          'Approved by': ({ approvers, extendedBy = [] }) =>
            list(new Set([...approvers, ...extendedBy])) || 'Nobody had to',
        }}
      />
    </Panel>
  );
}

/** For the overview: the grants that the user should extend, or whose extension they should answer. */
export function GrantsToSeeTo(): ReactNode {
  const { name: cluster } = useCluster();
  const { data = [] } = usePages('/clusters/{cluster}/grants', {
    path: { cluster },
    query: { soon: 'true', limit: 200 },
  });
  const rows = data.filter(({ actions }) => actions.includes('approve-extension') || actions.includes('extend'));
  if (rows.length === 0) return null;
  return (
    <Panel title="Granted access that needs an answer" flush>
      <DataTable
        label="Granted access that needs an answer"
        rows={rows}
        keyOf={({ id }) => id}
        columns={{ Access: what, Status: status, Until: end }}
      />
    </Panel>
  );
}
