import type { Rule } from '#engine/internal';
import { defineCheck, type FindingDraft, type CheckInput } from '../check.ts';
import { labelsUsedBy } from '../labels.ts';
import { registeredLabel } from '../settings.ts';
import { tenantNamespacesOf } from '../tenants.ts';
import { listed, ruleName } from '../words.ts';
import { isAdmin, rulesOf, subjectOf, type Party } from '../written.ts';

const REMEDY =
  'Select by a namespace label that the platform team controls. If admission control guards this label, ' +
  'register it with controlledBy: platform.';

export const escapableLabel = defineCheck({
  id: 'escapable-label',
  severity: 'warning',
  reports: 'An admin Deny that a tenant can leave, or an admin Allow that it can join, by changing its own labels.',
  why: 'Tenants set the labels of their pods, so a rule that goes by those binds only the tenants that choose to be bound.',
  remedy: REMEDY,
  *find(input) {
    for (const policy of input.policies.filter(isAdmin)) {
      const rules = rulesOf(policy).filter(({ terms }) => terms.length > 0);
      for (const action of ['Deny', 'Allow'] as const) {
        const acting = rules.filter(({ rule }) => rule.action === action);
        // The subjects of a baseline may overrule it anyway, with a NetworkPolicy.
        if (acting.length > 0 && policy.tier === 'admin') {
          yield* escapesFrom(
            input,
            subjectOf(policy),
            'subject',
            acting.map(({ rule }) => rule),
          );
        }
        for (const { rule, peers } of acting) {
          for (const peer of peers) yield* escapesFrom(input, peer, 'peer', [rule]);
        }
      }
    }
  },
});

function escapesFrom(input: CheckInput, party: Party, role: string, rules: readonly Rule[]): FindingDraft[] {
  const { policy, action } = rules[0]!;
  const uses = labelsUsedBy(party).filter(({ carrier, requirement }) => {
    const { controlledBy = carrier === 'pod' ? 'tenant' : 'platform' } =
      registeredLabel(input.settings, carrier, requirement.key) ?? {};
    return controlledBy === 'tenant';
  });
  if (uses.length === 0) return [];

  // A namespace that labels itself can join from outside the selection.
  const fromAnywhere = action === 'Allow' && uses.some(({ carrier }) => carrier === 'namespace');
  const { topology } = input.model;
  const selected = new Set(topology.selectNamespaces(fromAnywhere ? undefined : party.pods?.namespaceSelector));
  const able = tenantNamespacesOf(input)
    .filter((namespace) => selected.has(namespace))
    .map(({ name }) => name);
  if (able.length === 0) return [];

  const labels = uses.map(({ carrier, requirement }) => `the ${carrier} label ${requirement.key}`);
  const verb = action === 'Deny' ? 'slip out of' : 'let itself into';
  return [
    {
      key: `${policy} ${role} ${action}`,
      facts: able,
      describe: ({ facts }) => ({
        policy,
        path: party.path,
        message: `The ${role} goes by ${listed(labels)}. Whoever deploys to ${listed(facts)} can change that, and so ${verb} the ${action} of ${listed(rules.map(ruleName))}.`,
        remedy: REMEDY,
      }),
    },
  ];
}
