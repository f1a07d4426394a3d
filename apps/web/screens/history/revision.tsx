import { Title } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { Link, useNavigate, useParams, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client.ts';
import { get } from '../../api/queries.ts';
import { NotFound } from '../../frame/dead-ends.tsx';
import { integer } from '../../frame/search.ts';
import { useCluster } from '../../api/session.ts';
import { ChangeLink } from '../../ui/change-list.tsx';
import { Findings } from '../../ui/findings.tsx';
import { Form, TextField } from '../../ui/forms.tsx';
import { ImpactView } from '../../ui/impact/impact.tsx';
import { causeOf, Flags, Provenance } from '../../ui/revision-list.tsx';
import { ButtonLink, Panel, Screen } from '../../ui/screen.tsx';
import { useSettled } from '../../ui/settled.ts';
import { Empty, Loaded } from '../../ui/states.tsx';

const HERE = '/clusters/$cluster/revisions/$revision';

export function Revision(): ReactNode {
  const { name: cluster, revision: last } = useCluster();
  const number = integer(useParams({ from: `/shell${HERE}` }).revision) ?? 0;
  const { against } = useSearch({ from: `/shell${HERE}` });
  const before = useSettled(against);
  const navigate = useNavigate({ from: HERE });
  const query = useQuery({
    ...get('/clusters/{cluster}/revisions/{revision}', { path: { cluster, revision: number } }),
    enabled: number > 0,
  });
  const { data } = query;
  if (number === 0) return <NotFound />;

  const step = (to: number, words: string): ReactNode =>
    to >= 1 &&
    to <= last && (
      <ButtonLink variant="secondary" to={HERE} params={{ cluster, revision: String(to) }}>
        {words}
      </ButtonLink>
    );

  return (
    <Screen
      title={data ? `Revision ${number}: ${causeOf(data)}` : 'Revision'}
      parent={
        <Link to="/clusters/$cluster/history" params={{ cluster }}>
          History
        </Link>
      }
      summary={
        data && (
          <div className="tl-row">
            <Flags revision={data} />
            <span>
              <Provenance revision={data} />
              {data.change && (
                <>
                  {' '}
                  · <ChangeLink cluster={cluster} id={data.change.id} />
                </>
              )}
            </span>
          </div>
        )
      }
      actions={
        <>
          {step(number - 1, 'Earlier')}
          {step(number + 1, 'Later')}
        </>
      }
    >
      <Loaded query={query}>
        {(revision) => (
          <>
            {revision.details && (
              <Panel title="What changed" flush>
                <ul className="tl-list">
                  {revision.details.map((detail, index) => (
                    <li key={index}>{detail}</li>
                  ))}
                </ul>
              </Panel>
            )}
            {last > 1 && (
              <Form className="tl-filters">
                <TextField
                  label="Compare with revision"
                  value={String(against ?? '')}
                  onChange={(typed) => void navigate({ search: { against: integer(typed) }, replace: true })}
                  input={{ type: 'number', min: 1, max: last, placeholder: revision.impact && String(number - 1) }}
                />
              </Form>
            )}
            {before ? (
              <Comparison before={Math.min(before, number)} after={Math.max(before, number)} />
            ) : (
              <OwnImpact revision={revision} />
            )}
            {revision.findings.length > 0 && (
              <Panel title="Findings that this revision brought" flush>
                <Findings findings={revision.findings} revision={number} />
              </Panel>
            )}
          </>
        )}
      </Loaded>
    </Screen>
  );
}

function OwnImpact({
  revision: { number, cause, impact, assessing, flags },
}: {
  revision: Schemas['Revision'];
}): ReactNode {
  if (impact)
    return (
      <Between before={number - 1} after={number}>
        <ImpactView impact={impact} />
      </Between>
    );
  if (assessing) return <Empty title="Working out which connections opened and closed…" />;
  if (flags?.includes('not-assessed')) return <Empty title="The impact of this revision could not be worked out" />;
  if (cause === 'guarantee') return <Empty title="A guarantee opens and closes no connection" />;
  return <Empty title="This revision has no impact of its own">Name another revision to compare it with.</Empty>;
}

function Comparison(between: { before: number; after: number }): ReactNode {
  const { name: cluster } = useCluster();
  const query = useQuery({
    ...get('/clusters/{cluster}/impact', { path: { cluster }, query: between }),
    staleTime: 'static',
  });
  return (
    <Between {...between}>
      <Loaded query={query}>{(impact) => <ImpactView impact={impact} />}</Loaded>
    </Between>
  );
}

/** A comparison always runs forward in time, so that "closed" means what it says. */
function Between({ before, after, children }: { before: number; after: number; children: ReactNode }): ReactNode {
  return (
    <>
      <Title headingLevel="h2" size="lg">
        From revision {before} to revision {after}
      </Title>
      {children}
    </>
  );
}
