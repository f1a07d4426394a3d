import { Button, Label, type LabelProps, Modal, ModalBody, ModalHeader } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { type ReactNode, useId, useState } from 'react';
import { ownerWords, variantWords } from '#wording';
import type { Schemas } from '../../api/client.ts';
import { get, getAll, usePages } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { DiffLines } from '../../ui/diff.tsx';
import { FindField } from '../../ui/find-field.tsx';
import { CheckField } from '../../ui/forms.tsx';
import { Empty, Failure, Loaded, Loading } from '../../ui/states.tsx';
import { DataTable } from '../../ui/table.tsx';

type Difference = Schemas['PolicyDifference'];
type Form = Difference['clusters'][number];

const COLOURS: readonly LabelProps['color'][] = ['blue', 'orange', 'purple', 'teal'];

export function Differences(): ReactNode {
  const { name } = useCluster();
  const chosen = useSearch({ from: '/shell/clusters/$cluster/fleet' }).clusters?.split(',');
  const clusters = useQuery(getAll('/clusters'));
  const orders = useQuery(get('/orders'));
  if (!clusters.data || !orders.data) {
    const error = clusters.error ?? orders.error;
    return error ? <Failure error={error} /> : <Loading />;
  }
  const order = orders.data.items.find(({ stages }) => stages.some(({ cluster }) => cluster === name));
  const ordered = order?.stages.map(({ cluster }) => cluster);
  const existing = clusters.data.map((cluster) => cluster.name);
  const all = [...new Set([...(ordered ?? []), ...existing])].filter((it) => existing.includes(it));
  return <Compared all={all} compared={all.filter((it) => (chosen ?? ordered ?? all).includes(it))} />;
}

function Compared({ all, compared }: Record<'all' | 'compared', string[]>): ReactNode {
  const { search } = useSearch({ from: '/shell/clusters/$cluster/fleet' });
  const navigate = useNavigate({ from: '/clusters/$cluster/fleet' });
  const set = (part: object): Promise<void> => navigate({ search: (old) => ({ ...old, ...part }), replace: true });
  const differences = usePages('/policy-differences', { query: { clusters: compared.join(), search, limit: 50 } });
  const [opened, setOpened] = useState<Difference>();
  const nothing = compared.length < 2 ? 'It takes two clusters to compare' : 'No policy differs';
  return (
    <div className="tl-panel">
      <div className="tl-panel-head">
        <div className="tl-row" role="group" aria-label="Clusters to compare">
          {all.map((cluster) => (
            <CheckField
              key={cluster}
              label={cluster}
              value={compared.includes(cluster)}
              disabled={compared.length === 1 && compared.includes(cluster)}
              onChange={(on) =>
                void set({ clusters: all.filter((it) => (it === cluster ? on : compared.includes(it))).join() })
              }
            />
          ))}
        </div>
        <FindField placeholder="Policy or namespace" value={search} onChange={(typed) => set({ search: typed })} />
      </div>
      <div className="tl-panel-flush">
        <Loaded query={differences} empty={<Empty title={search ? 'No policy that differs matches' : nothing} />}>
          {(rows) => (
            <DataTable
              label="Policies that differ"
              rows={rows}
              keyOf={({ policy }) => policy}
              columns={{
                Policy: ({ policy }) => <code>{policy}</code>,
                ...Object.fromEntries(
                  rows[0]!.clusters.map(({ cluster }, index) => [
                    `In ${cluster}`,
                    (row: Difference) => <Variant form={row.clusters[index]!} />,
                  ]),
                ),
              }}
              actions={(row) => (
                <Button variant="link" isInline aria-label={`Compare ${row.policy}`} onClick={() => setOpened(row)}>
                  Compare
                </Button>
              )}
            />
          )}
        </Loaded>
      </div>
      {opened && <Texts difference={opened} onClose={() => setOpened(undefined)} />}
    </div>
  );
}

function Variant({ form: { variant, owner } }: { form: Form }): ReactNode {
  if (variant === undefined) return <span className="tl-muted">Absent</span>;
  return (
    <>
      <Label isCompact color={COLOURS[variant - 1] ?? 'grey'}>
        Form {variantWords(variant)}
      </Label>{' '}
      {owner && <span className="tl-muted tl-small">of {ownerWords(owner)}</span>}
    </>
  );
}

/** The first cluster's form, against each other form. */
function Texts({
  difference: { policy, clusters },
  onClose,
}: {
  difference: Difference;
  onClose: () => void;
}): ReactNode {
  const id = useId();
  const [first, ...others] = clusters.filter((it) => it === clusters.find(({ variant }) => variant === it.variant));
  return (
    <Modal isOpen variant="medium" onClose={onClose} aria-labelledby={id}>
      <ModalHeader title={policy} labelId={id} />
      <ModalBody tabIndex={0} className="tl-stack">
        {others.map((other) => (
          <Text key={other.cluster} policy={policy} from={first!} to={other} />
        ))}
      </ModalBody>
    </Modal>
  );
}

function Text({ policy, from, to }: { policy: string; from: Form; to: Form }): ReactNode {
  const [before, after] = [useYaml(policy, from), useYaml(policy, to)];
  const error = before.error ?? after.error;
  return (
    <section className="tl-lines">
      <h2>
        From {from.cluster} to {to.cluster}
      </h2>
      <Failure error={error} />
      {before.isLoading || after.isLoading ? (
        <Loading />
      ) : (
        !error && <DiffLines edit={{ policy, before: before.yaml, after: after.yaml }} />
      )}
    </section>
  );
}

function useYaml(policy: string, { cluster, variant }: Form): { yaml?: string; isLoading: boolean; error: unknown } {
  const read = get('/clusters/{cluster}/policy-history', { path: { cluster }, query: { policy, limit: 1 } });
  const { data, isLoading, error } = useQuery({ ...read, enabled: variant !== undefined });
  return { yaml: variant === undefined ? undefined : data?.items[0]?.yaml, isLoading, error };
}
