import { Icon } from '@patternfly/react-core';
import DoneIcon from '@patternfly/react-icons/dist/esm/icons/check-circle-icon';
import WaitingIcon from '@patternfly/react-icons/dist/esm/icons/outlined-clock-icon';
import DoubtfulIcon from '@patternfly/react-icons/dist/esm/icons/exclamation-triangle-icon';
import OffIcon from '@patternfly/react-icons/dist/esm/icons/minus-icon';
import StoppedIcon from '@patternfly/react-icons/dist/esm/icons/times-circle-icon';
import type { ReactNode } from 'react';
import { openingLines, ruleCauseWords } from '#wording';
import type { Schemas } from '../api/client.ts';
import { useCluster } from '../api/session.ts';
import { ChangeLink } from './change-list.tsx';
import { Notice } from './states.tsx';
import { counted } from './words.tsx';

const STATES = {
  done: { words: 'Done', status: 'success', Sign: DoneIcon },
  waiting: { words: 'Waiting', status: undefined, Sign: WaitingIcon },
  stopped: { words: 'Stopped', status: 'danger', Sign: StoppedIcon },
  doubtful: { words: 'Warning', status: 'warning', Sign: DoubtfulIcon },
  off: { words: 'Does not apply', status: undefined, Sign: OffIcon },
} as const;

interface StepProps {
  state: keyof typeof STATES;
  title: ReactNode;
  children?: ReactNode;
}

/** One item of a `tl-steps` list: something that must happen, and whether it has. */
export function Step({ state, title, children }: StepProps): ReactNode {
  const { words, status, Sign } = STATES[state];
  return (
    <li>
      <Icon status={status} role="img" aria-label={words}>
        <Sign />
      </Icon>
      <div>
        {title}
        {children && <div className="tl-muted tl-small tl-prose">{children}</div>}
      </div>
    </li>
  );
}

export function RequirementSteps({ needs }: { needs: readonly Schemas['Need'][] }): ReactNode {
  return (
    <>
      <OwnerSteps needs={needs.filter(({ rule }) => !rule)} />
      {needs
        .filter(({ rule }) => rule)
        .map((need) => (
          <RuleStep key={`${need.rule} ${need.tenant}`} need={need} />
        ))}
    </>
  );
}

function RuleStep({ need }: { need: Schemas['Need'] }): ReactNode {
  const { kind, group, tenant, count, missing, tooFew } = need;
  const asked = group ? `Group ${group}` : `Team ${tenant}`;
  const title = kind === 'platform' ? 'An admin or reviewer, for other teams' : asked;
  const unmet = tooFew ? 'doubtful' : 'waiting';
  return (
    <Step state={missing === 0 ? 'done' : unmet} title={title}>
      {count - missing} of {counted(count, 'approval')}. {ruleCauseWords(need)}
      {openingLines(need).map((line) => (
        <div key={line}>
          <code>{line}</code>
        </div>
      ))}
    </Step>
  );
}

/** An admin or reviewer counts towards each of these, so a need that their approvals will meet anyway gets no row. */
function OwnerSteps({ needs }: { needs: readonly Schemas['Need'][] }): ReactNode {
  const [platform] = needs.filter(({ kind }) => kind !== 'tenant').toSorted((a, b) => b.count - a.count);
  const rows = needs.filter((need) => need === platform || need.count > (platform?.count ?? 0));
  const outside = needs.find(({ kind }) => kind === 'outside');
  return rows.map(({ kind, tenant, count: wanted, missing }, index) => (
    <Step
      key={`${kind} ${tenant}`}
      state={missing === 0 ? 'done' : 'waiting'}
      title={kind === 'tenant' ? `Team ${tenant}, or a reviewer` : 'An admin or reviewer'}
    >
      {wanted - missing} of {counted(wanted, 'approval')}
      {kind !== 'tenant' && outside && ', since it opens a connection with the outside'}
      {kind !== 'tenant' && outside?.later && ' for workloads that are not deployed yet'}
      {kind !== 'tenant' && outside?.afterGrants && ' once a grant has ended'}
      {index > 0 && index === rows.length - 1 && '. One approval by an admin or reviewer counts for all of these.'}
    </Step>
  ));
}

export function Rivals({ rivals }: { rivals: readonly Schemas['Rival'][] }): ReactNode {
  const { name: cluster } = useCluster();
  if (rivals.length === 0) return null;
  return (
    <Notice variant="warning" title="Another open change wants this priority, or one too close">
      {rivals.map(({ change, title, priority }) => (
        <p key={`${change} ${priority}`}>
          <ChangeLink cluster={cluster} id={change} /> {title} (priority {priority})
        </p>
      ))}
      The first to merge keeps it.
    </Notice>
  );
}
