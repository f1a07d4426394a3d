import { z } from 'zod';
import { caveats } from './caveats.ts';
import { searchIn } from './paging.ts';
import { AtRevisionOrLive } from './revisions.ts';

export const ExposureQuery = AtRevisionOrLive.extend({
  namespace: z
    .preprocess(
      (names) => (typeof names === 'string' ? names.split(',') : names),
      z.array(z.string().regex(/^[a-z\d-]{1,63}$/)).max(100),
    )
    .optional()
    .describe('Only the backends in these namespaces'),
  search: searchIn('their workload or `via`'),
  limit: z.coerce.number().int().min(1).optional().describe('List only so many, and count all in `total`'),
});
export type ExposureQuery = z.infer<typeof ExposureQuery>;

const Exposed = z
  .object({
    workload: z.string(),
    protocol: z.enum(['TCP', 'UDP', 'SCTP']),
    port: z.number().int().describe('The target port'),
    via: z.string().describe('`Kind/namespace/name`'),
    verdict: z.enum(['allow', 'deny', 'uncertain']),
    reason: z.string().optional().describe('Why it is uncertain'),
    from: z.string().optional().describe('A source from which a trace shows why'),
  })
  .meta({ id: 'Exposed', description: 'A backend that a Route, Ingress, HTTPRoute or Service offers to the outside' });

export const ExposureList = z
  .object({
    exposed: z.array(Exposed).readonly(),
    total: z.object({ all: z.number().int(), denied: z.number().int() }).optional().describe('Given with `limit`'),
    caveats,
  })
  .meta({ id: 'ExposureList' });
export type ExposureList = z.infer<typeof ExposureList>;
