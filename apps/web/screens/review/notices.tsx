import type { ReactNode } from 'react';
import { handoverWarning, handoverWords } from '#wording';
import type { Schemas } from '../../api/client.ts';
import { hasInvalidPolicy } from '../../ui/findings.tsx';
import { Notice } from '../../ui/states.tsx';
import { list } from '../../ui/words.tsx';
import { Related } from './related.tsx';

const HANDOVERS_SHOWN = 3;

/** What a reader must know before trusting the rest of the page. */
export function Notices({ change }: { change: Schemas['Change'] }): ReactNode {
  const { view, stale, failure, conflicts, emergency, findings, evaluatedAt, edits, overwrites, related } = change;
  const handovers = edits.flatMap(({ policy, handover }) => (handover ? { ...handover, policy } : []));
  const revert = related.findLast(({ relation }) => relation === 'revert');
  return (
    <>
      {revert && (
        <Notice
          variant="info"
          title={
            revert.status === 'merged' ? 'This change was reverted' : 'A revert of this change is waiting for review'
          }
        >
          <Related change={change} relation="revert" lead="See" />
        </Notice>
      )}
      {overwrites.length > 0 && (
        <Notice variant="warning" title={`This change overwrites someone else’s edit of ${list(overwrites)}`}>
          That edit merged after this change was begun.{' '}
          <Related change={change} relation="overwritten" lead="It came with" />
        </Notice>
      )}
      {view === 'affected' && (
        <Notice variant="info" title="This change is someone else’s, and closes connections of yours">
          If you need one of them, tell the team at its other end, or an admin.
        </Notice>
      )}
      {view === 'part' && (
        <Notice
          variant="info"
          title={
            edits.length > 0
              ? 'This change also edits policies that are not yours. They are left out.'
              : 'The policies in this change are another team’s, so you see only what they do to your connections.'
          }
        />
      )}
      {change.mergedAs === undefined && handovers.length > 0 && (
        <Notice variant="warning" title="This changes who writes a policy">
          {handovers.slice(0, HANDOVERS_SHOWN).map((handover) => (
            <p key={handover.policy}>
              {handover.policy} is {handoverWords(handover)}. {handoverWarning(handover)}
            </p>
          ))}
          {handovers.length > HANDOVERS_SHOWN && <p>The rest are listed under Policies.</p>}
        </Notice>
      )}
      {stale && (
        <Notice
          variant="info"
          title={`The cluster has moved since revision ${evaluatedAt}, so the change is being evaluated again.`}
        />
      )}
      {failure && (
        <Notice variant="danger" title="This change could not be evaluated, so its impact is unknown">
          {failure} {change.remedy}
        </Notice>
      )}
      {hasInvalidPolicy(findings) && (
        <Notice variant="danger" title="A policy is not valid, so the impact is unknown until it is mended." />
      )}
      {conflicts.length > 0 && change.mergedAs === undefined && !change.actions.includes('revise') && (
        <Notice variant="danger" title="Someone else has edited the same policy since this was proposed">
          It cannot merge unless it is rebased on the present form of {list(conflicts)}.{' '}
          <Related change={change} relation="conflict" lead="The other edit is" />
        </Notice>
      )}
      {emergency && (
        <Notice
          variant={emergency.review ? 'info' : 'warning'}
          title={`Emergency merge by ${emergency.by}, ${emergency.review ? `reviewed by ${emergency.review.by}` : 'which nobody else has reviewed yet'}`}
        >
          <p className="tl-prose">{emergency.text}</p>
        </Notice>
      )}
    </>
  );
}
