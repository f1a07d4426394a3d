import { Label } from '@patternfly/react-core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { furtherEffect } from '#wording';
import type { Schemas } from '../api/client.ts';
import { hasInvalidPolicy } from './findings.tsx';
import { labelsFor, StatusLabel } from './labels.tsx';
import { counted, number, Time } from './words.tsx';

type Change = Schemas['ChangeSummary'];

const DeliveryLabel = labelsFor<Schemas['Delivery']['state']>({
  pending: ['Not exported', 'grey'],
  'awaiting-merge': ['Awaits merge in Git', 'yellow'],
  'export-failing': ['Export failing', 'red'],
  exported: ['Exported', 'blue'],
  enforced: ['Enforced', 'green'],
  present: ['In the cluster', 'green'],
  failed: ['Enforcement failed', 'red'],
  superseded: ['Superseded', 'grey'],
  stale: ['Agent silent', 'yellow'],
  drifted: ['Drifted', 'orange'],
});

export function isOpen({ status }: Change): boolean {
  return status !== 'merged' && status !== 'rejected' && status !== 'withdrawn';
}

export function ChangeLink(props: { cluster: string; id: number; children?: ReactNode }): ReactNode {
  return (
    <Link to="/clusters/$cluster/changes/$id" params={{ cluster: props.cluster, id: String(props.id) }}>
      {props.children ?? `#${props.id}`}
    </Link>
  );
}

export function ChangeList({ changes }: { changes: readonly Change[] }): ReactNode {
  return (
    <ul className="tl-list tl-changes">
      {changes.map((change) => (
        <li key={change.id}>
          <div>
            <StatusLabel value={change.status} compact />
          </div>
          <div>
            <div className="tl-row">
              <ChangeLink cluster={change.cluster} id={change.id}>
                <strong>{change.title}</strong>
              </ChangeLink>
              <Marks change={change} />
            </div>
            <div className="tl-muted tl-small">
              #{change.id} {change.author && `by ${change.author}`} · <Time at={change.updatedAt} />
              {notesOn(change).map((note) => ` · ${note}`)}
            </div>
          </div>
          <Counts change={change} />
        </li>
      ))}
    </ul>
  );
}

/** An invalid policy is left out of the impact, whose zeros would read as "nothing changes". */
function Counts({ change: { counts, beyondToday, failure, findings } }: { change: Change }): ReactNode {
  if (failure || hasInvalidPolicy(findings)) return <div className="tl-muted tl-small">Impact unknown</div>;
  if (!counts) return null;
  const more = furtherEffect(beyondToday);
  return (
    <div className="tl-counts tl-small">
      <span data-side={counts.opened > 0 && 'opened'}>{number(counts.opened)} opened</span>
      <span data-side={counts.closed > 0 && 'closed'}>{number(counts.closed)} closed</span>
      {more && <span data-side={beyondToday?.opened ? 'opened' : 'closed'}>{more}</span>}
    </div>
  );
}

function Marks({ change: { emergency, delivery } }: { change: Change }): ReactNode {
  return (
    <>
      {emergency && (
        <Label isCompact color={emergency.review ? 'grey' : 'orange'}>
          {emergency.review ? 'Emergency' : 'Emergency, not reviewed'}
        </Label>
      )}
      {delivery && delivery.state !== 'pending' && <DeliveryLabel value={delivery.state} compact />}
    </>
  );
}

function notesOn(change: Change): string[] {
  const { view, findingCounts, conflicts, objections } = change;
  if (!isOpen(change)) return [];
  return [
    view === 'affected' && 'closes connections of yours',
    findingCounts.error > 0 && counted(findingCounts.error, 'error'),
    findingCounts.warning > 0 && counted(findingCounts.warning, 'warning'),
    conflicts.length > 0 && counted(conflicts.length, 'conflict'),
    objections.length > 0 && 'changes requested',
  ].filter((note) => note !== false);
}
