import { NAMESPACE_NAME_LABEL } from '#manifests';
import { nearest } from '#manifests';
import { defineCheck, type CheckInput } from '../check.ts';
import { labelsUsedBy, type LabelUse } from '../labels.ts';
import { lifelinesOf } from '../lifelines.ts';
import { registeredLabel, type Settings } from '../settings.ts';
import { listed } from '../words.ts';
import { isNetwork, partiesOf } from '../written.ts';

export const unregisteredLabel = defineCheck({
  id: 'unregistered-label',
  severity: 'error',
  tenantsSee: 'policies',
  reports: 'With a label registry set, a selector on a key or value outside it.',
  why:
    'A label that nobody governs can be mistyped, dropped or reused. Namespace names and the labels of lifelines need ' +
    'no entry, and a NetworkPolicy may select pods by any key that the registry does not list.',
  remedy: 'Select by a registered label, or have an admin add this one to the registry.',
  *find(input) {
    const { policies, settings } = input;
    if (settings.labels.length === 0) return;
    const builtIn = builtInKeys(input);
    for (const policy of policies) {
      for (const party of partiesOf(policy)) {
        for (const use of labelsUsedBy(party)) {
          const { carrier, requirement } = use;
          const free = builtIn.has(`${carrier} ${requirement.key}`) || (carrier === 'pod' && isNetwork(policy));
          if (free && !registeredLabel(settings, carrier, requirement.key)) continue;
          const { strangers, known } = strangersIn(settings, use);
          if (strangers.length === 0) continue;
          yield {
            key: `${policy.id} ${carrier}`,
            facts: strangers,
            describe: ({ facts }) => {
              const message = `The label registry does not have the ${carrier} label ${listed(facts)}.`;
              // The registry is the platform's, and its values may be other tenants' labels.
              const hint = !input.reader && nearest(facts[0]!, known);
              const remedy = `${hint ? `Did you mean ${hint}? ` : ''}${this.remedy}`;
              return { policy: policy.id, path: party.path, message, remedy };
            },
          };
        }
      }
    }
  },
});

function builtInKeys({ model, settings }: CheckInput): Set<string> {
  const uses = lifelinesOf(model.inventory, model.profile, settings).flatMap(labelsUsedBy);
  return new Set([`namespace ${NAMESPACE_NAME_LABEL}`, ...uses.map((it) => `${it.carrier} ${it.requirement.key}`)]);
}

function strangersIn(settings: Settings, { carrier, requirement }: LabelUse): Record<'strangers' | 'known', string[]> {
  const { key } = requirement;
  const entry = registeredLabel(settings, carrier, key);
  if (!entry) {
    const known = settings.labels.filter(({ on = 'namespace' }) => on === carrier).map((label) => label.key);
    return { strangers: [key], known };
  }
  const used = 'values' in requirement ? requirement.values : [];
  const { values = used } = entry;
  const spelled = (value: string): string => `${key}=${value}`;
  return { strangers: used.filter((value) => !values.includes(value)).map(spelled), known: values.map(spelled) };
}
