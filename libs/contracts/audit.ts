import { z } from 'zod';
import { inRange, Name, Timestamp } from './names.ts';
import { PageQuery } from './paging.ts';

export const AuditEntry = z
  .object({
    position: z.number().int().describe('In the event log'),
    at: Timestamp,
    actor: z.string().describe('A user, or `system`'),
    type: z.string().describe("The event's, such as ChangeApproved"),
    cluster: z.string().optional(),
    change: z.number().int().optional(),
    revision: z.number().int().optional(),
    summary: z.string(),
  })
  .meta({ id: 'AuditEntry' });
export type AuditEntry = z.infer<typeof AuditEntry>;

export const Moment = z.union(
  [Timestamp, z.iso.date().check(inRange)],
  'Must be a date or a time, such as 2026-03-01 or 2026-03-01T09:00:00Z',
);

export const AuditFilter = z.object({
  cluster: Name.optional(),
  actor: z.string().max(128).optional(),
  type: z.string().max(1000).optional().describe('One or more, separated by commas'),
  change: z.coerce.number().int().min(1).max(2_000_000_000).optional(),
  since: Moment.optional().describe('From this moment on. A date alone is its start, in UTC'),
  until: Moment.optional().describe('Before this moment'),
});
export type AuditFilter = z.infer<typeof AuditFilter>;

export const AuditQuery = AuditFilter.extend(PageQuery.shape);
export type AuditQuery = z.infer<typeof AuditQuery>;

export const AuditFacets = z
  .object({ actors: z.array(z.string()), types: z.array(z.string()) })
  .meta({ id: 'AuditFacets', description: 'The values to filter by, among the entries that the caller may read' });
export type AuditFacets = z.infer<typeof AuditFacets>;
