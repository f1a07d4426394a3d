import { z } from 'zod';
import { Guarantee } from '#checks/schema';
import { isLabelKey, isLabelValue } from '#manifests';
import { caveats } from './caveats.ts';
import { Finding } from './findings.ts';
import { Break } from './impact.ts';
import { GuaranteeOutcome } from './overview.ts';
import { AtRevision } from './revisions.ts';
import { Protocol } from './trace.ts';

const Count = z.number().int();
const Names = z.array(z.string()).readonly();
const Pairs = z.object({ opened: Count, closed: Count });
const Mode = z
  .enum(['deny', 'pass', 'baseline'])
  .describe(
    "`deny` is final. `pass` and `baseline` leave it to the tenants' own policies, over a baseline that denies",
  );

export const IsolationQuery = AtRevision.extend({
  label: z.string().refine(isLabelKey, 'Must be a label key, such as example.com/tenant'),
  mode: Mode.optional().describe('By default the installed one, else `deny`'),
  priority: z.coerce.number().int().min(0).max(1000).optional().describe('Places the policies anew, from here on'),
  reserve: z
    .string()
    .transform((text) => text.split(','))
    .refine((values) => values.every(isLabelValue), 'Must be label values, with commas between them')
    .optional()
    .describe('Values that get a code before any namespace has them, with commas between them'),
  prune: z.stringbool().optional().describe('Free the codes of values that no namespace has'),
  remove: z.stringbool().optional().describe('Take the isolation away'),
});
export type IsolationQuery = z.infer<typeof IsolationQuery>;

export const Isolation = z
  .object({
    label: z.string(),
    mode: Mode.optional().describe('Absent for a removal'),
    revision: Count.describe('The `baseRevision` of the change'),
    tenants: Count.describe('How many values the namespaces have'),
    added: Names.describe('The values that get a code'),
    dropped: Names.describe('Those that lose theirs'),
    unused: Names.describe('Those that keep one without having a namespace'),
    exempt: z.object({ from: Names, to: Names }).describe("System and lifelines' namespaces that have the label"),
    manifests: z.array(z.record(z.string(), z.unknown())).readonly(),
    yaml: z.string().describe('The same, as one file to submit'),
    put: Names.describe('Those of them that differ from what is there'),
    delete: Names.describe('To be deleted in the same change'),
    guarantee: Guarantee as z.ZodType<Guarantee>,
    proof: z
      .object({ proved: z.boolean(), today: GuaranteeOutcome, anyPod: GuaranteeOutcome })
      .optional()
      .describe('Of the guarantee. Where the mode leaves the decision to NetworkPolicies, they are left out'),
    leftOpen: Count.describe('Pairs of different tenants that NetworkPolicies keep connected, where those decide'),
    total: Pairs,
    withinTenants: Pairs,
    overrides: Names.describe('The admin policies with ingress rules that it is evaluated before'),
    breaks: z.array(Break).readonly(),
    moreBreaks: Count,
    grants: z
      .array(z.object({ id: Count, from: z.string(), to: z.string(), protocol: Protocol, port: Count }))
      .readonly()
      .describe('Those that it would cut'),
    findings: z.array(Finding).readonly(),
    caveats,
  })
  .meta({ id: 'Isolation' });
export type Isolation = z.infer<typeof Isolation>;

export const IsolationStatus = z
  .object({
    label: z.string(),
    mode: Mode.optional(),
    tenants: Count.optional(),
    behind: z.boolean().describe('Its policies are not what the namespaces of today call for'),
    waiting: Names.describe('The values that have no code yet'),
    unused: Names.optional().describe('Those that have a code and no namespace'),
    guarantee: (Guarantee as z.ZodType<Guarantee>).optional().describe('What it is meant to keep'),
    problem: z.string().optional().describe('Why it cannot be brought up to date. Little else is given then'),
    change: Count.optional().describe('An open change that edits the policies which are behind'),
  })
  .meta({ id: 'IsolationStatus' });
export type IsolationStatus = z.infer<typeof IsolationStatus>;

export const IsolationStatuses = z.object({ items: z.array(IsolationStatus) }).meta({ id: 'IsolationStatuses' });
export type IsolationStatuses = z.infer<typeof IsolationStatuses>;
