import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client.ts';
import { useCluster, useMay } from '../../api/session.ts';
import { PolicyLink } from '../../ui/links.tsx';
import { Panel } from '../../ui/screen.tsx';
import { Empty } from '../../ui/states.tsx';
import { StepwiseList } from '../../ui/stepwise.tsx';

type Rule = Schemas['Team']['adminRules'][number];

export function Policies({ ids, namespace }: { ids: readonly string[]; namespace?: string }): ReactNode {
  const { name: cluster } = useCluster();
  const write = useMay('propose') && (
    <Link to="/clusters/$cluster/editor" params={{ cluster }} search={{ namespace }}>
      Write one
    </Link>
  );
  return (
    <Panel title="The team's policies" actions={write} flush>
      {ids.length === 0 && (
        <Empty title="None yet">Whatever the admins and the other end let through reaches these workloads.</Empty>
      )}
      <StepwiseList items={ids} first={12} find={{ of: 'policies', textOf: String }} className="tl-list">
        {(id) => (
          <li key={id}>
            <PolicyLink id={id} />
          </li>
        )}
      </StepwiseList>
    </Panel>
  );
}

/** What a tier and an action mean to a team, which need not know of either. */
const GROUPS: { title: string; meaning: string; has: (rule: Rule) => boolean }[] = [
  {
    title: 'Always blocked',
    meaning: 'No policy of yours can open what these stop. Ask for access, and the request goes to the admins.',
    has: ({ tier, action }) => (tier === 'admin' || tier === 'firewall') && action === 'Deny',
  },
  {
    title: 'Always allowed at your end',
    meaning: 'No policy of yours can override these. The other end must still allow the connection.',
    has: ({ tier, action }) => tier === 'admin' && action === 'Allow',
  },
  {
    title: 'Left to you',
    meaning: 'These hand the decision over to the policies of the teams.',
    has: ({ tier, action }) => tier === 'admin' && action === 'Pass',
  },
  {
    title: 'Let out by the firewall',
    meaning: 'The admins’ firewall does not stop these. Every other policy must still allow them.',
    has: ({ tier, action }) => tier === 'firewall' && action === 'Allow',
  },
  {
    title: 'Blocked until you say otherwise',
    meaning: 'These act only where no policy of a team has a say.',
    has: ({ tier, action }) => tier === 'baseline' && action === 'Deny',
  },
  {
    title: 'Allowed until you say otherwise',
    meaning: 'These act only where no policy of a team has a say.',
    has: ({ tier, action }) => tier === 'baseline' && action !== 'Deny',
  },
];

export function AdminRules({ rules }: { rules: readonly Rule[] }): ReactNode {
  const groups = GROUPS.map((group) => ({ ...group, own: rules.filter(group.has) })).filter(
    ({ own }) => own.length > 0,
  );
  return (
    <Panel title="Admin rules that bind the team" summary="Each decides some connection of its workloads." flush>
      {groups.length === 0 && <Empty title="None does" />}
      <ul className="tl-list">
        {groups.map(({ title, meaning, own }) => (
          <li key={title} className="tl-binding">
            <h3>{title}</h3>
            <p className="tl-muted tl-small">{meaning}</p>
            <StepwiseList items={own} first={6}>
              {({ policy, rule, direction }, index) => (
                <li key={index} className="tl-spread">
                  <code>{rule}</code>
                  <span className="tl-small">
                    <PolicyLink id={policy} />{' '}
                    <span className="tl-muted">· {direction === 'ingress' ? 'incoming' : 'outgoing'}</span>
                  </span>
                </li>
              )}
            </StepwiseList>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
