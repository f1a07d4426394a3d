import { expect, it } from 'vitest';
import { z } from 'zod';
import { NamedSchemas } from './named-schemas.ts';

it('names the input apart only where it differs, also through references', () => {
  const Port = z.object({ number: z.number() }).meta({ id: 'Port' });
  const Rule = z.object({ port: Port, protocol: z.string().default('TCP') }).meta({ id: 'Rule' });
  const Rules = z.object({ rules: z.array(Rule) }).meta({ id: 'Rules' });
  const schemas = new NamedSchemas();
  const [sent, answered] = [schemas.input(Rules), schemas.output(Rules)];
  const components = schemas.components();

  expect(Object.keys(components).sort()).toEqual(['Port', 'Rule', 'RuleInput', 'Rules', 'RulesInput']);
  expect([sent.$ref, answered.$ref]).toEqual(['#/components/schemas/RulesInput', '#/components/schemas/Rules']);
  expect(components.RulesInput.properties.rules.items.$ref).toBe('#/components/schemas/RuleInput');
  expect([components.RuleInput.required, components.Rule.required]).toEqual([['port'], ['port', 'protocol']]);
});
