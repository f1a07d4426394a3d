import { Label } from '@patternfly/react-core';
import { Fragment, type ReactNode } from 'react';
import type { Schemas } from '../api/client.ts';
import { Copyable } from './copyable.tsx';
import { SeverityLabel } from './labels.tsx';
import { TraceLink } from './links.tsx';
import { PolicyName } from './network.tsx';
import { Stepwise } from './stepwise.tsx';
import { number, withCode } from './words.tsx';

type Finding = Schemas['Finding'];

const UNFOLDED = 3;
const FIND = { of: 'in this check', textOf: ({ policy = '', message }: Finding): string => `${policy} ${message}` };

interface Props {
  findings: readonly Finding[];
  /** The findings' revision. An unmerged change has none, so the examples in its findings cannot be traced. */
  revision?: number;
  actions?: (finding: Finding) => ReactNode;
}

/** One check can report hundreds of policies alike, so past a few they are folded away under its first. */
export function Findings({ findings, ...rest }: Props): ReactNode {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings) {
    // An error that is not waived is never folded under a waived one.
    const key = `${finding.severity} ${finding.rule} ${finding.waiver ? 'waived' : ''}`;
    const group = groups.get(key) ?? [];
    group.push(finding);
    groups.set(key, group);
  }
  const items = (some: readonly Finding[]): ReactNode =>
    some.map((finding) => <FindingItem key={finding.fingerprint} finding={finding} {...rest} />);

  return (
    <ul className="tl-list">
      {[...groups].map(([key, group]) => (
        <Fragment key={key}>
          {items(group.length > UNFOLDED ? group.slice(0, 1) : group)}
          {group.length > UNFOLDED && (
            <li>
              <details className="tl-folded">
                <summary>{number(group.length - 1)} more from this check</summary>
                <Stepwise items={group.slice(1)} first={10} find={FIND}>
                  {(shown) => <ul className="tl-list">{items(shown)}</ul>}
                </Stepwise>
              </details>
            </li>
          )}
        </Fragment>
      ))}
    </ul>
  );
}

export function FindingItem({ finding, revision, actions }: Omit<Props, 'findings'> & { finding: Finding }): ReactNode {
  return (
    <li className="tl-lines tl-finding">
      <p>
        <SeverityLabel value={finding.severity} compact /> {finding.waiver && <Label isCompact>Waived</Label>}{' '}
        {withCode(finding.message)}
      </p>
      <p className="tl-muted">{withCode(finding.remedy)}</p>
      {finding.example && <Example flow={finding.example} revision={revision} />}
      <div className="tl-row tl-small">
        {finding.policy && <PolicyName id={finding.policy} />}
        <span className="tl-muted">
          {finding.rule}
          {finding.line !== undefined && ` · ${finding.file?.split('/').at(-1) ?? 'line'}:${finding.line}`}
        </span>
      </div>
      {finding.fix && (
        <details>
          <summary>The YAML that mends it</summary>
          <Copyable text={finding.fix} label="The YAML that mends it" />
        </details>
      )}
      {finding.waiver && (
        <p className="tl-prose">
          <strong>Waived by {finding.waiver.by}:</strong> {finding.waiver.reason}
        </p>
      )}
      {actions?.(finding)}
    </li>
  );
}

/** What such a policy would do is unknown, so the impact leaves it out and must not be taken as the whole. */
export function hasInvalidPolicy(findings: readonly Finding[]): boolean {
  return findings.some(({ rule }) => rule === 'invalid-manifest');
}

function Example({ flow, revision }: { flow: NonNullable<Finding['example']>; revision?: number }): ReactNode {
  const words = `${flow.from} → ${flow.to} on ${flow.protocol} ${flow.port}`;
  return (
    <p className="tl-small">
      <span className="tl-muted">For example: </span>
      {revision === undefined ? (
        words
      ) : (
        <TraceLink className="tl-underlined" flow={flow} revision={revision}>
          {words}
        </TraceLink>
      )}
    </p>
  );
}
