import { editBetween, farEndsOf } from '#engine';
import { defineTask } from '../../../core/analysis/task.ts';

/** Two revisions with nothing but merges between them. */
export interface Span {
  readonly cluster: string;
  readonly from: number;
  readonly to: number;
}

export default defineTask(import.meta.url, async ({ cluster, from, to }: Span, models) => {
  const { model: before } = await models.at({ cluster, revision: from });
  const { model: after } = await models.at({ cluster, revision: to });
  return farEndsOf(before, editBetween(before.state.policies, after.state.policies));
});
