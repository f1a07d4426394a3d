import { z } from 'zod';
import { SourceText } from './changes.ts';
import { Name } from './names.ts';
import { NamespaceMove, TenantConflict } from './tenants.ts';

export const ConfigurationRequest = z
  .strictObject({
    file: SourceText.describe('YAML or JSON'),
    prune: z.boolean().optional().describe("Also remove what the file's sections lack"),
    dryRun: z.boolean().optional().describe('Only say what it would do'),
    digest: z.string().max(100).optional().describe("A dry run's. The request is refused if it would now do otherwise"),
  })
  .meta({ id: 'ConfigurationRequest' });
export type ConfigurationRequest = z.infer<typeof ConfigurationRequest>;

const Subject = z.object({
  kind: z.enum(['cluster', 'gates', 'approval rule', 'tenant rule', 'tenant', 'guarantee', 'user', 'order']),
  name: z.string(),
  clusters: z.array(Name).describe("Where it is the same. Empty for what is no cluster's own"),
});

export const ConfigurationStep = Subject.extend({
  action: z.enum(['add', 'change', 'remove']),
  fields: z
    .array(z.object({ field: z.string(), before: z.string().optional(), after: z.string().optional() }))
    .describe('Each value as one line of YAML'),
}).meta({ id: 'ConfigurationStep' });
export type ConfigurationStep = z.infer<typeof ConfigurationStep>;

const Memberships = z.array(z.object({ tenant: Name, user: z.string() }));

export const ConfigurationEffects = z
  .object({
    cluster: Name,
    created: z.array(Name).describe('The tenants that rules make'),
    deleted: z.array(Name).describe('The tenants that rules no longer make'),
    moves: z.array(NamespaceMove),
    conflicts: z.array(TenantConflict).describe('The new ones'),
    joined: Memberships,
    left: Memberships,
    lapsed: z.array(z.object({ name: z.string(), tenant: Name.optional(), reason: z.string() })).describe('Guarantees'),
  })
  .meta({ id: 'ConfigurationEffects' });
export type ConfigurationEffects = z.infer<typeof ConfigurationEffects>;

export const ConfigurationPlan = z
  .object({
    applied: z.boolean(),
    digest: z.string().describe('Of `steps` and `effects`'),
    steps: z.array(ConfigurationStep),
    effects: z
      .array(ConfigurationEffects)
      .describe('What follows from the steps, for each cluster where anything does'),
    kept: z.array(Subject).describe("What the file's sections lack, and only `prune` removes"),
  })
  .meta({ id: 'ConfigurationPlan' });
export type ConfigurationPlan = z.infer<typeof ConfigurationPlan>;

export const ConfigurationQuery = z.object({
  cluster: Name.optional().describe("Only this cluster's sections, without users and orders"),
});
export type ConfigurationQuery = z.infer<typeof ConfigurationQuery>;

export const ExportedConfiguration = z
  .object({ content: z.string().describe('YAML') })
  .meta({ id: 'ExportedConfiguration' });
export type ExportedConfiguration = z.infer<typeof ExportedConfiguration>;
