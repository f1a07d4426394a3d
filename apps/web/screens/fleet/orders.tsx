import { Button } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { stagesWords } from '#wording';
import { api, type Schemas } from '../../api/client.ts';
import { get, getAll, useCommand } from '../../api/queries.ts';
import { useMay } from '../../api/session.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { CheckField, ChoiceField, TextField } from '../../ui/forms.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Empty } from '../../ui/states.tsx';
import { NamedTable } from '../../ui/table.tsx';
import { Opener, Removal } from '../settings/parts.tsx';

type Order = Schemas['PromotionOrder'];
type Stage = Schemas['Stage'];

export function Orders(): ReactNode {
  const mayEdit = useMay('administer');
  const orders = useQuery({ ...get('/orders'), select: ({ items }) => items });
  const actions = ({ name, stages }: Order): ReactNode => (
    <>
      <Opener words="Edit" subject={`order ${name}`}>
        {(close) => <OrderDialog order={{ name, stages }} onClose={close} />}
      </Opener>
      <Removal
        subject={`order ${name}`}
        consequence="The changes on their way through it stay where they are, and no further one is opened."
        remove={() => api.DELETE('/orders/{name}', { params: { path: { name } } })}
      />
    </>
  );
  return (
    <Panel
      title="Orders"
      summary="Once a merged change is enforced and has soaked, it is opened for review in the next cluster."
      actions={mayEdit && <Opener words="New order">{(close) => <OrderDialog onClose={close} />}</Opener>}
      flush
    >
      <NamedTable
        label="Orders"
        query={orders}
        empty={<Empty title="The clusters are in no order" />}
        columns={{ Order: ({ name }) => name, Clusters: ({ stages }) => stagesWords(stages) }}
        actions={mayEdit ? actions : undefined}
      />
    </Panel>
  );
}

function OrderDialog({ order, onClose }: { order?: Order; onClose: () => void }): ReactNode {
  const clusters = useQuery(getAll('/clusters')).data?.map((cluster) => cluster.name) ?? [];
  const [name, setName] = useState(order?.name ?? '');
  const [stages, setStages] = useState<Stage[]>(order?.stages ?? [{ cluster: '' }, { cluster: '' }]);
  const last = stages.length - 1;
  const command = useCommand(() => {
    const body = { stages: stages.map((stage, i) => ({ ...stage, soak: (i < last && stage.soak) || undefined })) };
    return api.PUT('/orders/{name}', { params: { path: { name } }, body });
  }, onClose);
  const edit = (index: number, part: Partial<Stage>): void =>
    setStages(stages.with(index, { ...stages[index]!, ...part }));
  return (
    <Dialog
      wide
      title={order ? `Edit order ${order.name}` : 'New order'}
      description="Changes that merged before a cluster was in an order stay where they are."
      confirm="Save"
      command={command}
      onClose={onClose}
    >
      {!order && <TextField required label="Name" path="name" value={name} onChange={setName} />}
      {stages.map(({ cluster, soak = '', withoutAgent = false }, index) => (
        <div key={index} className="tl-lines" role="group" aria-label={`Place ${index + 1}`}>
          <div className="tl-fields">
            <ChoiceField
              required
              label={index === 0 ? 'First cluster' : 'Then'}
              path={`stages[${index}].cluster`}
              options={[...new Set(['', cluster, ...clusters])]}
              value={cluster}
              onChange={(chosen) => edit(index, { cluster: chosen })}
            />
            <TextField
              label="Soak"
              path={`stages[${index}].soak`}
              disabled={index === last}
              value={index === last ? '' : soak}
              input={{ placeholder: index === last ? 'Nothing follows' : '90m, 12h or 7d' }}
              onChange={(typed) => edit(index, { soak: typed.trim() })}
            />
          </div>
          <div className="tl-spread">
            <CheckField
              label="It has no agent: count a change as in force once exported"
              value={withoutAgent}
              onChange={(checked) => edit(index, { withoutAgent: checked })}
            />
            {stages.length > 2 && (
              <Button variant="link" isInline onClick={() => setStages(stages.toSpliced(index, 1))}>
                Remove
              </Button>
            )}
          </div>
        </div>
      ))}
      <div>
        <Button variant="secondary" size="sm" onClick={() => setStages([...stages, { cluster: '' }])}>
          Add a cluster
        </Button>
      </div>
    </Dialog>
  );
}
