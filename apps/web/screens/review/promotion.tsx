import { Button } from '@patternfly/react-core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { COMPARISON_NOTES, comparisonTitles, sourceWarning } from '#wording';
import { api, type Schemas } from '../../api/client.ts';
import { get, useCommand } from '../../api/queries.ts';
import { ChangeLink, isOpen } from '../../ui/change-list.tsx';
import { ConnectionList } from '../../ui/connection-list.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { ChoiceField } from '../../ui/forms.tsx';
import { PotentialEntries } from '../../ui/impact/potential.tsx';
import { SeverityLabel } from '../../ui/labels.tsx';
import { useOpenChange } from '../../ui/links.tsx';
import { PromotionActions, PromotionLabel, PromotionSteps } from '../../ui/promotion.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Failure, Notice } from '../../ui/states.tsx';
import { StepwiseList } from '../../ui/stepwise.tsx';
import { withCode } from '../../ui/words.tsx';

type Change = Schemas['Change'];
type Source = NonNullable<Schemas['ChangePromotion']['source']>;

/** The change's way through the clusters, and how it differs from the one that it carries. */
export function Promotion({ change, moved }: { change: Change; moved: boolean }): ReactNode {
  const { id, status, promotedFrom, view } = change;
  const read = get('/changes/{id}/promotion', { path: { id } });
  const { data, error, refetch } = useQuery({ ...read, enabled: view !== 'affected' });
  if (!data) return (promotedFrom || status === 'merged') && <Failure error={error} onRetry={refetch} />;
  const { promotion, targets, source } = data;
  const warning = source && isOpen(change) && sourceWarning(source);
  return (
    <>
      {warning && <Notice variant="warning" title={warning} />}
      {(promotion || targets.length > 0) && (
        <Panel
          title="Promotion"
          summary={promotion ? withCode(promotion.detail ?? '') : 'It has gone to no other cluster.'}
          actions={
            <>
              {promotion?.status && <PromotionLabel value={promotion.status} />}
              {promotion && <PromotionActions promotion={promotion} />}
              {targets.length > 0 && <Promote id={id} targets={targets} />}
            </>
          }
          flush={!promotion}
        >
          {promotion && <PromotionSteps steps={promotion.steps} />}
        </Panel>
      )}
      {/* The server compares only the latest version. */}
      {source && !moved && <Comparison source={source} />}
    </>
  );
}

function Promote({ id, targets }: { id: number; targets: string[] }): ReactNode {
  const [to, setTo] = useState<string>();
  const openChange = useOpenChange();
  const command = useCommand(
    () => api.POST('/changes/{id}/promote', { params: { path: { id } }, body: { to: to! } }),
    openChange,
  );
  const close = (): void => {
    setTo(undefined);
    command.reset();
  };
  return (
    <>
      <Button variant="secondary" size="sm" onClick={() => setTo(targets[0])}>
        Promote
      </Button>
      {to !== undefined && (
        <Dialog
          title={`Promote change ${id}`}
          description="Its edits become a new change in that cluster, with the impact, findings and approvals of that cluster. It does not wait for a soak."
          confirm="Open the change"
          command={command}
          onClose={close}
        >
          <ChoiceField label="To cluster" path="to" options={targets} value={to} onChange={setTo} />
        </Dialog>
      )}
    </>
  );
}

function Comparison({ source: { change, cluster, comparison } }: { source: Source }): ReactNode {
  if (!comparison) return null;
  const titles = comparisonTitles(cluster);
  const sides = (['here', 'there'] as const).filter((side) => hasAny(comparison[side]));
  const notes = (['byNamespace', 'incomplete'] as const).flatMap((it) => (comparison[it] ? COMPARISON_NOTES[it] : []));
  return (
    <Panel
      title={`Compared with ${cluster}`}
      summary={
        <>
          Promoted from <ChangeLink cluster={cluster} id={change} />. {notes.join(' ')}
        </>
      }
    >
      {sides.length === 0 &&
        (notes.length > 0 ? 'No difference was found.' : `It does the same here as in ${cluster}.`)}
      <div className="tl-columns">
        {sides.map((side) => (
          <section key={side} className="tl-lines" aria-label={titles[side]}>
            <h3 className="tl-muted">{titles[side]}</h3>
            <Effects effects={comparison[side]} />
          </section>
        ))}
      </div>
    </Panel>
  );
}

function hasAny({ potential, ...lists }: Schemas['Effects']): boolean {
  return [potential.opened, potential.closed, ...Object.values(lists)].some(({ length }) => length > 0);
}

function Effects({
  effects: { findings, breaks, opened, closed, potential },
}: {
  effects: Schemas['Effects'];
}): ReactNode {
  const broken = breaks.map(({ from, to, protocol, port, uncertain }) => ({
    from,
    to,
    ports: {},
    [uncertain ? 'uncertain' : 'ports']: { [protocol]: String(port) },
  }));
  return (
    <>
      <StepwiseList items={findings} first={3} className="tl-lines">
        {({ fingerprint, severity, message }) => (
          <li key={fingerprint}>
            <SeverityLabel value={severity} compact /> {withCode(message)}
          </li>
        )}
      </StepwiseList>
      <ConnectionList title="Breaks" connections={broken} />
      <ConnectionList title="Opens" connections={opened} />
      <ConnectionList title="Closes" connections={closed} />
      {(['opened', 'closed'] as const).map(
        (half) =>
          potential[half].length > 0 && (
            <div key={half}>
              <strong>{half === 'opened' ? 'Opens' : 'Closes'}, for any pod</strong>
              <PotentialEntries entries={potential[half]} />
            </div>
          ),
      )}
    </>
  );
}
