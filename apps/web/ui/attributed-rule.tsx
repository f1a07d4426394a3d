import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { approvalWords, ownerWords, ruleWords, utcWords } from '#wording';
import type { Schemas } from '../api/client.ts';
import { useCluster } from '../api/session.ts';
import { ChangeLink } from './change-list.tsx';
import { PolicyLink } from './links.tsx';

/** A deciding rule, with what wrote it and who approved that. */
export function AttributedRule({ rule, revision }: { rule: Schemas['AttributedRule']; revision: number }): ReactNode {
  const { policy, written, owner } = rule;
  return (
    <div>
      {policy ? (
        <>
          <PolicyLink id={policy} revision={revision} /> {ruleWords({ ...rule, policy: '' })}
        </>
      ) : (
        ruleWords(rule)
      )}
      {written && (
        <div className="tl-muted tl-small" title={`Written at ${utcWords(written.at)}`}>
          <OriginLink origin={written} />
          {owner && `; belongs to ${ownerWords(owner)}`}
        </div>
      )}
    </div>
  );
}

export function OriginLink({ origin }: { origin: Schemas['Origin'] }): ReactNode {
  const { name: cluster } = useCluster();
  const { change, revision } = origin;
  return (
    <>
      {change ? (
        <ChangeLink cluster={cluster} id={change.id}>
          #{change.id} {change.title}
        </ChangeLink>
      ) : (
        <Link to="/clusters/$cluster/revisions/$revision" params={{ cluster, revision: String(revision) }}>
          Revision {revision}
        </Link>
      )}
      : {approvalWords(origin)}
    </>
  );
}
