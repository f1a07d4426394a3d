import { z } from 'zod';
import { PROFILES } from '#engine';
import { Moment } from './audit.ts';
import { caveats } from './caveats.ts';
import { Connection, Decision } from './connections.ts';
import { Name, Timestamp } from './names.ts';
import { PolicyOwner } from './owners.ts';
import { AtRevision, RevisionSummary } from './revisions.ts';

const MOST_PAIRS = 50_000;
const Direction = z.enum(['in', 'out', 'within']);

export const Origin = z
  .object({
    revision: z.number().int(),
    at: Timestamp,
    kind: z
      .enum([
        'approved',
        'auto-merged',
        'emergency',
        'grant-ended',
        'adopted',
        'other-owner',
        'inventory',
        'settings',
        'undisclosed',
      ])
      .describe("`undisclosed`: a change outside a tenant's namespaces"),
    by: RevisionSummary.shape.by,
    change: RevisionSummary.shape.change,
  })
  .meta({ id: 'Origin', description: 'The revision behind a rule or a connection, and how it came about' });
export type Origin = z.infer<typeof Origin>;

export const AttributedRule = Decision.extend({
  written: Origin.optional().describe('What wrote this rule as it stands. A tenant is told this of its own rules'),
  owner: PolicyOwner.optional().describe("Given if the policy is not Tierline's"),
}).meta({ id: 'AttributedRule', description: 'A deciding rule, with who stands behind it' });
export type AttributedRule = z.infer<typeof AttributedRule>;

export const ReportQuery = AtRevision.extend({
  namespace: Name,
  at: Moment.optional().describe('In place of `revision`. A date alone is its end in UTC, or now if it is today'),
  direction: Direction.optional(),
  search: z.string().max(200).optional().describe('Part of the name of either end. Addresses go by `(outside)`'),
  limit: z.coerce.number().int().min(1).max(MOST_PAIRS).default(MOST_PAIRS).describe('The most pairs of ends to list'),
  searchSeconds: z.coerce
    .number()
    .int()
    .min(0)
    .max(240)
    .default(20)
    .describe('How long to search the history for dates'),
});
export type ReportQuery = z.infer<typeof ReportQuery>;

const ReportedConnection = Connection.extend({
  direction: Direction,
  reason: z.string().optional().describe('Why it is uncertain, or open without a rule'),
  egress: z.array(AttributedRule).readonly().describe('Empty where no policy applies'),
  ingress: z.array(AttributedRule).readonly(),
  since: Origin.extend({
    orEarlier: z.literal(true).optional().describe('It was already open then, and what opened it is not known'),
  })
    .optional()
    .describe("It has been open without a break since then. Absent for a node's way to the pods that it hosts"),
}).meta({ id: 'ReportedConnection', description: 'Ports of one pair that share their verdict, rules and date' });

export const NamespaceReport = z
  .object({
    cluster: Name,
    namespace: Name,
    revision: z.number().int(),
    at: Timestamp.describe('The moment that it describes, in UTC'),
    profile: z.enum(PROFILES),
    direction: Direction.optional(),
    search: z.string().optional(),
    total: z.number().int().describe('Pairs of ends, listed or not'),
    listed: z.number().int(),
    truncated: z.boolean(),
    searchUnfinished: z.literal(true).optional().describe('`searchSeconds` ran out, so some dates are `orEarlier`'),
    connections: z.array(ReportedConnection).readonly(),
    caveats,
  })
  .meta({ id: 'NamespaceReport' });
export type NamespaceReport = z.infer<typeof NamespaceReport>;
