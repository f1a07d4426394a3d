import { z } from 'zod';
import { AttributedRule } from './report.ts';
import { AtRevision, AtRevisionOrLive, LIVE, RevisionSummary } from './revisions.ts';
import { Flow, Trace, Verdict } from './trace.ts';

const MAX_FLOWS = 1000;

const FlowQuery = z.object({ ...Flow.shape, ...AtRevision.shape });
export type FlowQuery = z.infer<typeof FlowQuery>;

export const BlameQuery = FlowQuery.extend({
  latest: AtRevision.shape.revision.describe(
    'When going on from `continueAt`: the revision that was first asked about',
  ),
});
export type BlameQuery = z.infer<typeof BlameQuery>;

export const TraceQuery = z.object({
  ...Flow.shape,
  ...AtRevisionOrLive.shape,
  advise: z.stringbool().optional().describe('Also look for a `template`, which takes far longer than the trace'),
});
export type TraceQuery = z.infer<typeof TraceQuery>;

export const TraceBatch = z
  .strictObject({
    flows: z.array(Flow).max(MAX_FLOWS),
    ...AtRevision.shape,
    live: z.boolean().optional().describe(LIVE),
  })
  .meta({ id: 'TraceBatch' });
export type TraceBatch = z.infer<typeof TraceBatch>;

export const Traces = z
  .object({ revision: z.number().int(), items: z.array(Trace).describe('In the order of the flows') })
  .meta({ id: 'Traces' });
export type Traces = z.infer<typeof Traces>;

export const Blame = z
  .object({
    revision: z.number().int().describe('The revision that was asked about'),
    trace: Trace.describe('At that revision'),
    rules: z.array(AttributedRule).readonly().describe('The rules that decide that trace, whatever flipped it'),
    flip: z
      .object({
        revision: RevisionSummary,
        was: z.enum([...Verdict.options, 'absent']).describe('`absent`: one of its ends did not exist yet'),
        before: Trace.optional(),
        after: Trace,
        also: z
          .array(RevisionSummary)
          .optional()
          .describe('Later merges that keep the verdict even if this one is undone, oldest first'),
      })
      .optional()
      .describe('The last revision that changed the verdict. Without it, `podsMoved` and `continueAt`, none ever did'),
    podsMoved: z
      .literal(true)
      .optional()
      .describe('No revision gave the flow this verdict: pods have moved since the last one, and it comes of that'),
    continueAt: z
      .number()
      .int()
      .optional()
      .describe('The search paused, and the verdict is the same back to this revision. Ask again about it'),
  })
  .meta({ id: 'Blame' });
export type Blame = z.infer<typeof Blame>;
