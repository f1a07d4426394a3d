import { labelOf } from '#engine/internal';
import { defineCheck } from '../check.ts';
import { tenantNamespacesOf } from '../tenants.ts';
import { listed } from '../words.ts';

export const missingLabel = defineCheck({
  id: 'missing-label',
  severity: 'warning',
  tenantsSee: 'policies',
  reports: 'A tenant namespace that lacks a label which the registry requires, or has it with an unregistered value.',
  why: 'Admin policies find their subjects by such labels. A namespace without one is outside their protection and their limits.',
  remedy: 'Have the platform team label the namespace.',
  *find(input) {
    const required = input.settings.labels.filter((label) => label.required);
    if (required.length === 0 || input.change?.policiesOnly) return;
    for (const { name, labels, implied } of tenantNamespacesOf(input)) {
      const missing = required.filter(({ key, values }) => {
        const value = labelOf(labels, key);
        return value === undefined || (values && !values.includes(value));
      });
      if (implied || missing.length === 0) continue;
      yield {
        key: name,
        facts: missing.map(({ key }) => key),
        describe: ({ facts }) => ({
          namespaces: [name],
          message: `The namespace ${name} has no registered value for ${listed(facts)}, so admin policies that select by ${facts.length > 1 ? 'them' : 'it'} miss it.`,
          remedy: `${this.remedy.slice(0, -1)}: kubectl label --overwrite namespace ${name} ${facts.map((key) => `${key}=VALUE`).join(' ')}`,
        }),
      };
    }
  },
});
