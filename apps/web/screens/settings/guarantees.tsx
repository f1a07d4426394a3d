import type { ReactNode } from 'react';
import { api, type Schemas } from '../../api/client.ts';
import { useCluster, useMay, useMe } from '../../api/session.ts';
import { GuaranteeList } from '../../ui/guarantees.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Empty } from '../../ui/states.tsx';
import { GuaranteeDialog } from './guarantee-dialog.tsx';
import { LapsedGuarantees } from './lapsed-guarantees.tsx';
import { Opener, Removal } from './parts.tsx';

export function Guarantees(): ReactNode {
  return (
    <div className="tl-stack">
      <GuaranteesInForce />
      <LapsedGuarantees first={30} />
    </div>
  );
}

function GuaranteesInForce(): ReactNode {
  const { name: cluster } = useCluster();
  const isAdmin = useMay('administer');
  const isMember = useMe().role === 'member';
  const actions = (stated: Schemas['GuaranteeStatus']): ReactNode => {
    const { name, tenant } = stated;
    if (!isAdmin && !(isMember && tenant)) return null;
    return (
      <>
        <Opener words="Edit" subject={name}>
          {(close) => <GuaranteeDialog stated={stated} onClose={close} />}
        </Opener>
        <Removal
          subject={`guarantee ${name}`}
          consequence="Changes that go against it will no longer be blocked."
          remove={() =>
            api.DELETE('/clusters/{cluster}/guarantees/{name}', {
              params: { path: { cluster, name }, query: { tenant } },
            })
          }
        />
      </>
    );
  };
  return (
    <Panel
      flush
      title="Guarantees"
      summary="Promises that are proved over every connection. A change that would break one is blocked."
      actions={
        (isAdmin || isMember) && (
          <Opener words="State a guarantee">{(close) => <GuaranteeDialog onClose={close} />}</Opener>
        )
      }
    >
      <GuaranteeList
        limit={30}
        actions={actions}
        empty={
          <Empty title="No guarantee is in force">
            For example: namespaces labelled env=staging can never reach env=prod.
          </Empty>
        }
      />
    </Panel>
  );
}
