import { useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { Schemas } from '../../api/client.ts';
import { get } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { Caveats } from '../../ui/caveats.tsx';
import { Choices } from '../../ui/choices.tsx';
import { FindingItem } from '../../ui/findings.tsx';
import { SeverityLabel } from '../../ui/labels.tsx';
import { PagedList } from '../../ui/paged-list.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { counted, withCode } from '../../ui/words.tsx';

type Check = Schemas['Overview']['findingsByCheck'][number];

const PAGE = 10;

/** One check can report thousands of policies, which must not bury the others. So past a page, each has a row. */
export function CurrentFindings(): ReactNode {
  const { name: cluster } = useCluster();
  const { severity } = useSearch({ from: '/shell/clusters/$cluster/' });
  const navigate = useNavigate({ from: '/clusters/$cluster/' });
  const query = useQuery({
    ...get('/clusters/{cluster}/overview', { path: { cluster } }),
    select: ({ findingsByCheck }) => findingsByCheck.filter((check) => !severity || check.severity === severity),
  });
  return (
    <Panel
      flush
      id="findings"
      title="Findings"
      actions={
        <Choices
          label="Severity"
          options={{ all: 'All', error: 'Errors', warning: 'Warnings', info: 'Info' }}
          value={severity ?? 'all'}
          onChange={(chosen) =>
            navigate({ search: { severity: chosen === 'all' ? undefined : chosen }, replace: true })
          }
        />
      }
    >
      <Loaded query={query} empty={<Empty title={severity ? 'None of this severity' : 'The checks find nothing'} />}>
        {(checks) =>
          checks.reduce((sum, check) => sum + check.count, 0) <= PAGE ? (
            <Listed severity={severity} />
          ) : (
            checks.map((check) => <OfCheck key={`${check.severity} ${check.rule}`} check={check} />)
          )
        }
      </Loaded>
    </Panel>
  );
}

export function FindingCaveats(): ReactNode {
  const { name: cluster } = useCluster();
  const { data } = useQuery(get('/clusters/{cluster}/findings', { path: { cluster }, query: { limit: 1 } }));
  return <Caveats caveats={data?.caveats} />;
}

function OfCheck({ check }: { check: Check }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className="tl-check" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <SeverityLabel value={check.severity} compact /> {withCode(check.reports)}{' '}
        <span className="tl-muted">{counted(check.count, 'finding')}</span>
      </summary>
      {open && <Listed severity={check.severity} rule={check.rule} />}
    </details>
  );
}

function Listed(filter: Partial<Pick<Check, 'severity' | 'rule'>>): ReactNode {
  const { name: cluster, revision } = useCluster();
  const params = { path: { cluster }, query: { ...filter, limit: PAGE } };
  return (
    <PagedList of="findings" path="/clusters/{cluster}/findings" params={params}>
      {(findings) => (
        <ul className="tl-list">
          {findings.map((finding) => (
            <FindingItem key={finding.fingerprint} finding={finding} revision={revision} />
          ))}
        </ul>
      )}
    </PagedList>
  );
}
