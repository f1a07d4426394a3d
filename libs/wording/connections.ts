import { type Connection, type Decision, describePorts } from '#engine';

export const OUTCOME_VERBS = { allow: 'allowed', deny: 'denied', 'implicit-deny': 'isolated' } as const;

export function portWords({ ports, uncertain }: Pick<Connection, 'ports' | 'uncertain'>): string {
  const sure = Object.keys(ports).length > 0 ? [describePorts(ports)] : [];
  return [...sure, ...(uncertain ? [`uncertain: ${describePorts(uncertain)}`] : [])].join('; ');
}

export function isolationWords(outcome: Decision['outcome']): string {
  return outcome === 'allow' ? 'allowed by open-default-ports' : 'denied by the isolation of networks';
}

/** Default allow is worth a mention only where no rule had a say. */
export function decisionWords(decisions: readonly Decision[]): string {
  if (decisions.length === 0) return 'absent';
  const words = decisions
    .filter(({ tier }) => tier !== 'default')
    .map(({ tier, outcome, policy = "another tenant's NetworkPolicy", rule, moreRules }) => {
      if (tier === 'isolation') return isolationWords(outcome);
      return `${OUTCOME_VERBS[outcome]} by ${policy}${rule ? ` ${rule}` : ''}${moreRules ? ` and ${moreRules} more of its rules` : ''}`;
    });
  return words.length > 0 ? [...new Set(words)].join(', ') : 'default allow';
}
