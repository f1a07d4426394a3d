import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { sentence } from '#wording';
import { api } from '../../api/client.ts';
import { get } from '../../api/queries.ts';
import { useCluster, useMay, useMe } from '../../api/session.ts';
import { Panel } from '../../ui/screen.tsx';
import { Loaded } from '../../ui/states.tsx';
import { StepwiseList } from '../../ui/stepwise.tsx';
import { Removal } from './parts.tsx';

/** Shows nothing while every guarantee is in force. */
export function LapsedGuarantees({ first }: { first: number }): ReactNode {
  const { name: cluster } = useCluster();
  const isAdmin = useMay('administer');
  const isMember = useMe().role === 'member';
  const query = useQuery({
    ...get('/clusters/{cluster}/lapsed-guarantees', { path: { cluster } }),
    select: ({ items }) => items.toReversed(),
  });
  if (!query.error && !query.data?.length) return null;
  return (
    <Panel
      flush
      title="Guarantees that are not in force"
      summary="They went with their tenant or namespace, and block no change."
    >
      <Loaded query={query}>
        {(lapsed) => (
          <StepwiseList
            items={lapsed}
            first={first}
            find={{ of: 'guarantees that are not in force', textOf: ({ name, tenant = '' }) => `${name} ${tenant}` }}
            className="tl-list"
          >
            {({ name, tenant, words, cause, reason, revision }) => (
              <li key={`${tenant} ${name}`}>
                <div className="tl-row">
                  <strong>{name}</strong>
                  <span className="tl-muted tl-small tl-grow">{tenant && `team ${tenant}`}</span>
                  {(isAdmin || isMember) && (
                    <div className="tl-table-actions">
                      <Removal
                        subject={`lapsed guarantee ${name}`}
                        consequence="It leaves this list, and will not come back into force."
                        remove={() =>
                          api.DELETE('/clusters/{cluster}/guarantees/{name}', {
                            params: { path: { cluster, name }, query: { tenant } },
                          })
                        }
                      />
                    </div>
                  )}
                </div>
                <p className="tl-muted">{words}</p>
                <p className="tl-small">
                  {sentence(`since revision ${revision}, because ${reason}`)}{' '}
                  {cause !== 'tenant-deleted' && 'It resumes when that is undone.'}
                </p>
              </li>
            )}
          </StepwiseList>
        )}
      </Loaded>
    </Panel>
  );
}
