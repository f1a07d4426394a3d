import { Label } from '@patternfly/react-core';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { listed } from '#wording';
import { api, type Schemas } from '../../api/client.ts';
import { get, getAll, useCommand } from '../../api/queries.ts';
import { useCluster, useMay } from '../../api/session.ts';
import { ChangeLink } from '../../ui/change-list.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Empty, Loaded, Notice } from '../../ui/states.tsx';
import { counted } from '../../ui/words.tsx';
import { IsolationForm, IsolationPlan, MODES } from './isolation-dialogs.tsx';
import { Opener } from './parts.tsx';

type Status = Schemas['IsolationStatus'];

function useIsolations(): UseQueryResult<Status[]> {
  const { name: cluster } = useCluster();
  return useQuery({
    ...get('/clusters/{cluster}/isolation', { path: { cluster } }),
    select: ({ items }) => items,
    enabled: useMay('read-all'),
  });
}

export function Isolation(): ReactNode {
  const mayPropose = useMay('propose');
  return (
    <Panel
      flush
      title="Tenant isolation"
      summary="Admin policies that keep namespaces with different values of a label apart. They change only through review."
      actions={mayPropose && <Opener words="Isolate tenants">{(close) => <IsolationForm onClose={close} />}</Opener>}
    >
      <Loaded
        query={useIsolations()}
        empty={<Empty title="Tenants are not isolated">A dozen policies keep 300 of them apart.</Empty>}
      >
        {(statuses) => (
          <ul className="tl-list">
            {statuses.map((status) => (
              <Installed key={status.label} status={status} />
            ))}
          </ul>
        )}
      </Loaded>
    </Panel>
  );
}

/** A new tenant waits for this, so it is told where admins look first. */
export function IsolationBehind(): ReactNode {
  const { data = [] } = useIsolations();
  return data
    .filter(({ behind }) => behind)
    .map((status) => (
      <Notice key={status.label} variant="warning" title={`The isolation by ${status.label} is behind`}>
        <Lag status={status} />
      </Notice>
    ));
}

function Installed({ status }: { status: Status }): ReactNode {
  const { label, mode, tenants, behind, unused = [] } = status;
  const mayPropose = useMay('propose');
  const subject = `the isolation by ${label}`;
  return (
    <li>
      <div className="tl-row">
        <Label isCompact color={behind ? 'yellow' : 'green'}>
          {behind ? 'Behind' : 'Up to date'}
        </Label>
        <strong>{label}</strong>
        <span className="tl-muted tl-small tl-grow">{tenants !== undefined && counted(tenants, 'tenant')}</span>
        {mayPropose && (
          <div className="tl-table-actions">
            <GuaranteeOffer status={status} />
            <Opener words="Change" subject={subject}>
              {(close) => <IsolationForm installed={status} onClose={close} />}
            </Opener>
            <Opener danger words="Remove" subject={subject}>
              {(close) => <IsolationPlan query={{ label, remove: 'true' }} onClose={close} />}
            </Opener>
          </div>
        )}
      </div>
      {mode && <p className="tl-muted">{MODES[mode].help}</p>}
      {unused.length > 0 && <p className="tl-small">Codes kept without a namespace: {listed(unused)}.</p>}
      {behind && <Lag status={status} />}
    </li>
  );
}

function Lag({ status: { label, waiting, problem, change } }: { status: Status }): ReactNode {
  const { name: cluster } = useCluster();
  const mayPropose = useMay('propose');
  if (problem) return <p>{problem}</p>;
  return (
    <p>
      {waiting.length > 0
        ? `Without a code, and so cut off from every tenant and from itself: ${listed(waiting)}.`
        : 'Its policies were edited, or a system or lifeline namespace has gained or lost the label.'}{' '}
      {change !== undefined && (
        <>
          <ChangeLink cluster={cluster} id={change} /> is open and edits these policies.{' '}
        </>
      )}
      {mayPropose && (
        <Opener words="Propose the update" subject={`of the isolation by ${label}`}>
          {(close) => <IsolationPlan query={{ label }} onClose={close} />}
        </Opener>
      )}
    </p>
  );
}

/** Where tenants' own policies decide, they are meant to be able to go against it. */
function GuaranteeOffer({ status: { label, mode, guarantee } }: { status: Status }): ReactNode {
  const { name: cluster } = useCluster();
  const enabled = useMay('administer') && mode === 'deny';
  const { data: stated } = useQuery({
    ...getAll('/clusters/{cluster}/guarantees', { path: { cluster }, query: { clusterWide: 'true' } }),
    enabled,
  });
  const isStated = stated?.some((it) => it.guarantee.differentIn === label || it.name === guarantee?.name);
  if (!enabled || !guarantee || isStated !== false) return null;
  return (
    <Opener words="Guarantee it" subject={`for the label ${label}`}>
      {(close) => <GuaranteeDialog guarantee={guarantee} onClose={close} />}
    </Opener>
  );
}

function GuaranteeDialog({ guarantee, onClose }: { guarantee: Schemas['Guarantee']; onClose: () => void }): ReactNode {
  const params = { path: { cluster: useCluster().name } };
  const command = useCommand(() => api.POST('/clusters/{cluster}/guarantees', { params, body: guarantee }), onClose);
  return (
    <Dialog
      title={`State the guarantee ${guarantee.name}?`}
      description="A change that lets one tenant reach another will then be blocked, unless a reviewer waives that."
      confirm="State it"
      command={command}
      onClose={onClose}
    />
  );
}
