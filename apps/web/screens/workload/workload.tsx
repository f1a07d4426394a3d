import { Label } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { Link, useNavigate, useParams, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client.ts';
import { get } from '../../api/queries.ts';
import { useMay } from '../../api/session.ts';
import { useAsking } from '../../api/when.ts';
import { Caveats } from '../../ui/caveats.tsx';
import { FindField } from '../../ui/find-field.tsx';
import { RevisionPicker } from '../../ui/revision-picker.tsx';
import { ButtonLink, Panel, Screen } from '../../ui/screen.tsx';
import { Failure, Loaded } from '../../ui/states.tsx';
import { counted } from '../../ui/words.tsx';
import { Exposures, Touches } from './policies-and-exposures.tsx';
import { Peers } from './peers.tsx';
import './workload.css';

export function Workload(): ReactNode {
  const { cluster, namespace, name } = useParams({ from: '/shell/clusters/$cluster/workloads/$namespace/$name' });
  const { revision, search } = useSearch({ from: '/shell/clusters/$cluster/workloads/$namespace/$name' });
  const navigate = useNavigate({ from: '/clusters/$cluster/workloads/$namespace/$name' });
  const asking = useAsking(revision);
  const mayAsk = useMay('propose');
  const [id, path] = [`${namespace}/${name}`, { cluster }];
  const explanation = useQuery({
    ...get('/clusters/{cluster}/explanation', { path, query: { endpoint: id, ...asking.query, limit: 0 } }),
    ...asking.options,
  });
  const { data: endpoint } = useQuery({
    ...get('/clusters/{cluster}/endpoints', { path, query: { namespace, search: id, revision: asking.revision } }),
    ...asking.options,
    select: ({ items }) => items.find((it) => it.id === id),
  });

  return (
    <Screen
      title={id}
      summary="A port beside a namespace may be open for only some of its workloads. Open it to see which."
      parent={
        <Link to="/clusters/$cluster/matrix" params={path} search={{ from: namespace, to: namespace, revision }}>
          {namespace} in the matrix
        </Link>
      }
      actions={
        <>
          <FindField
            placeholder="A namespace"
            value={search}
            onChange={(typed) => navigate({ search: (old) => ({ ...old, search: typed }), replace: true })}
          />
          <RevisionPicker
            value={revision}
            onChange={(chosen) => navigate({ search: (old) => ({ ...old, revision: chosen }), replace: true })}
          />
          {mayAsk && (
            <ButtonLink to="/clusters/$cluster/requests/new" params={path} search={{ from: id }}>
              Ask for access
            </ButtonLink>
          )}
        </>
      }
    >
      <Failure error={explanation.error} onRetry={explanation.refetch} />
      {!explanation.error && (
        <>
          <Caveats caveats={explanation.data?.caveats} />
          <div className="tl-split tl-reach">
            <Peers direction="ingress" id={id} search={search} declared={endpoint?.ports} revision={revision} />
            <Hub name={name} endpoint={endpoint} />
            <Peers direction="egress" id={id} search={search} revision={revision} />
          </div>
          <div className="tl-columns">
            <Panel title="Policies that touch it" summary="In the order in which they act." flush>
              <Loaded query={explanation}>
                {({ policies }) => <Touches touches={policies} revision={revision} />}
              </Loaded>
            </Panel>
            <Panel title="Who else could reach it" summary="From outside, or as a pod that starts tomorrow." flush>
              <Loaded query={explanation}>{({ exposure }) => <Exposures exposures={exposure} />}</Loaded>
            </Panel>
          </div>
        </>
      )}
    </Screen>
  );
}

function Hub({ name, endpoint }: { name: string; endpoint?: Schemas['Endpoint'] }): ReactNode {
  const { kind, pods = [], ports = [], labels = {} } = endpoint ?? {};
  return (
    <div className="tl-hub">
      <div>
        <p className="tl-hub-name">{name}</p>
        {kind && (
          <p className="tl-muted tl-small">
            {kind}
            {pods.length > 0 && ` · ${counted(pods.length, 'pod')}`}
          </p>
        )}
        {ports.length > 0 && (
          <p className="tl-small">Listens on {ports.map(({ protocol, port }) => `${protocol} ${port}`).join(', ')}</p>
        )}
        <div className="tl-row">
          {Object.entries(labels).map(([key, value]) => (
            <Label key={key} isCompact variant="outline" textMaxWidth="10rem">
              {key}={value}
            </Label>
          ))}
        </div>
      </div>
    </div>
  );
}
