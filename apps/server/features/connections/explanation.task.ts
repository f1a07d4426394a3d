import { caveatsOf, withCaveats } from '#analysis';
import type { Explanation, ExplanationQuery } from '#contracts';
import { Refusal } from '#domain';
import { endpointsNamed } from '#engine';
import { ownsEnd } from '../../core/access/disclosure.ts';
import { explainFor } from '../../core/access/explanation-disclosure.ts';
import { defineRevisionTask } from '../../core/analysis/revision-task.ts';

export default defineRevisionTask(
  import.meta.url,
  ({ model, state, view }, { endpoint, limit }: ExplanationQuery): Explanation => {
    const refusal = (): Refusal =>
      new Refusal(
        'forbidden',
        'not-your-endpoint',
        `${endpoint} is not one of your workloads.`,
        'Trace a flow to or from it.',
      );
    if (!ownsEnd(view.scope, endpoint)) throw refusal();
    const endpoints = view.endpointsNamed(endpoint);
    // A hostNetwork pod is its node, whose connections are everyone's.
    if (!endpointsNamed(model.topology, endpoint).minus(view.own).isEmpty) throw refusal();
    return withCaveats(explainFor(view, endpoints, { endpoint, limit }), caveatsOf(state, view));
  },
);
