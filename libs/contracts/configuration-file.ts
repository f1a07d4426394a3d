import { z } from 'zod';
import { CheckSettings, Guarantee } from '#checks/schema';
import { CLUSTER_ROLES, SYSTEM_USER } from '#domain';
import { ApprovalRule } from './approval-rules.ts';
import { ReviewSettings } from './clusters.ts';
import { GroupName, Name, UserName } from './names.ts';
import { PromotionOrder } from './promotion-orders.ts';
import { TENANT_FIELDS, TENANT_RULE_FIELDS } from './tenants.ts';

const Clusters = z.array(Name).min(1, 'Name a cluster').max(100);

/** Without it, an entry is for all of the file's clusters. */
const FOR_SOME = { clusters: Clusters.optional() };

const Person = UserName.refine((name) => name !== SYSTEM_USER, 'This name stands for Tierline itself in the history');

const StatedRole = z.union(
  [z.enum(['admin', ...CLUSTER_ROLES]), z.templateLiteral([z.enum(CLUSTER_ROLES), '@', Name])],
  'Must be admin, reviewer, viewer or pipeline, or one of the last three for one cluster, such as reviewer@dev',
);

const StatedUser = z.strictObject({
  name: Person,
  roles: z.array(StatedRole).max(300).optional(),
  groups: z.array(GroupName).max(100).optional(),
});

const Gate = z.strictObject({
  ...FOR_SOME,
  review: ReviewSettings.partial().optional(),
  checks: CheckSettings.optional(),
});

const StatedTenant = z.strictObject({
  name: Name,
  ...FOR_SOME,
  ...TENANT_FIELDS,
  members: z.array(Person).max(1000).optional(),
});

const Sections = z.strictObject({
  clusters: z.array(Name, 'List the clusters that the file is for, such as [dev, prod]').max(100),
  gates: z.array(Gate).max(1000).optional(),
  approvalRules: z.array(ApprovalRule.safeExtend(FOR_SOME)).max(1000).optional(),
  tenantRules: z
    .array(z.strictObject({ name: Name, ...FOR_SOME, ...TENANT_RULE_FIELDS }))
    .max(1000)
    .optional(),
  tenants: z.array(StatedTenant).max(5000).optional(),
  guarantees: z.array(Guarantee.safeExtend(FOR_SOME)).max(5000).optional(),
  users: z.array(StatedUser).max(5000).optional(),
  orders: z.array(PromotionOrder).max(100).optional(),
});

/** A section that the file leaves out is not the file's to keep. */
export const ConfigurationFile = Sections.superRefine((file, context) => {
  const { clusters: all, users = [], orders = [], ...sections } = file;
  const fault = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });
  for (const [i, cluster] of all.entries()) {
    if (all.indexOf(cluster) < i) fault(['clusters', i], `Cluster ${cluster} is named twice`);
  }
  for (const [section, entries] of Object.entries({ users, orders })) {
    const first = new Map(entries.map(({ name }, i) => [name, i] as const).reverse());
    for (const [i, { name }] of entries.entries())
      if (first.get(name) !== i) fault([section, i, 'name'], `An earlier entry already states ${name}`);
  }
  for (const [section, entries] of Object.entries<readonly { name?: string; clusters?: string[] }[]>(sections)) {
    const taken = new Set<string>();
    for (const [i, { name, clusters = all }] of entries.entries()) {
      const stranger = clusters.find((cluster) => !all.includes(cluster));
      if (stranger) fault([section, i, 'clusters'], `Cluster ${stranger} is not among the file's \`clusters\``);
      const shared = name && clusters.find((cluster) => taken.has(`${cluster}/${name}`));
      if (shared) fault([section, i, 'name'], `An earlier entry already states ${name} for cluster ${shared}`);
      for (const cluster of clusters) taken.add(`${cluster}/${name}`);
    }
  }
});
export type ConfigurationFile = z.infer<typeof ConfigurationFile>;
