// What a revision holds, for pickers and completion.
import { z } from 'zod';
import { Search } from './matrix.ts';
import { Name } from './names.ts';
import { PageQuery } from './paging.ts';
import { AtRevision } from './revisions.ts';
import { Protocol } from './trace.ts';

export const CatalogueQuery = PageQuery.extend({ ...AtRevision.shape, search: Search, namespace: Name.optional() });
export type CatalogueQuery = z.infer<typeof CatalogueQuery>;

export const NamespaceQuery = CatalogueQuery.extend({
  own: z.stringbool().optional().describe('Only those that the caller may look into'),
  names: z.string().max(10_000).optional().describe('Only these, separated by commas'),
});
export type NamespaceQuery = z.infer<typeof NamespaceQuery>;

const Labels = z.record(z.string(), z.string());
const NamedPort = z.object({ name: z.string().optional(), protocol: Protocol, port: z.number().int() });

export const Endpoint = z
  .object({
    id: z.string(),
    kind: z.string().describe("`Node` for a node, and `Workload` for another tenant's, of which only the id is given"),
    pods: z.array(z.string()).readonly(),
    labels: Labels.optional(),
    ports: z.array(NamedPort).readonly().optional().describe('Those that its containers declare'),
  })
  .meta({ id: 'Endpoint' });
export type Endpoint = z.infer<typeof Endpoint>;

export const Namespace = z
  .object({
    name: z.string(),
    tenant: z.string().optional().describe("Like the rest, not given for another tenant's namespace"),
    labels: Labels.optional(),
    workloads: z.number().int().optional(),
  })
  .meta({ id: 'Namespace' });
export type Namespace = z.infer<typeof Namespace>;

export const Service = z
  .object({
    id: z.string().describe('service:NAMESPACE/NAME, as a trace takes it'),
    ports: z.array(NamedPort).readonly(),
  })
  .meta({ id: 'Service' });
export type Service = z.infer<typeof Service>;

export const LabelQuery = AtRevision.extend({
  namespace: Name.optional().describe('Only the pod labels in this namespace'),
  search: Search,
});
export type LabelQuery = z.infer<typeof LabelQuery>;

const LabelKeys = z.array(
  z
    .object({
      key: z.string(),
      values: z.array(z.string()),
      truncated: z.boolean().describe('It has more values; search to see them'),
    })
    .meta({ id: 'LabelKey' }),
);

export const LabelsInUse = z
  .object({ namespace: LabelKeys, pod: LabelKeys, node: LabelKeys })
  .meta({ id: 'LabelsInUse', description: 'A tenant is given its own, and the names of namespaces that it may see' });
export type LabelsInUse = z.infer<typeof LabelsInUse>;
