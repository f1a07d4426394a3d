import { trace } from '#analysis';
import type { AtRevision, Flow, Trace } from '#contracts';
import { Refusal } from '#domain';
import { defineRevisionTask, refusalFor } from '../../core/analysis/revision-task.ts';

export type Traced = { readonly trace: Trace } | { readonly refusal: ConstructorParameters<typeof Refusal> };

/** The flows come from separate requests, so a refusal of one leaves the others their answers. */
export default defineRevisionTask(
  import.meta.url,
  ({ state, view }, { flows }: AtRevision & { flows: Flow[] }): Traced[] =>
    flows.map((flow) => {
      try {
        return { trace: trace(state, flow, view) };
      } catch (error) {
        const refusal = refusalFor(error);
        if (!(refusal instanceof Refusal)) throw error;
        return { refusal: [refusal.kind, refusal.code, refusal.message, refusal.remedy] };
      }
    }),
);
