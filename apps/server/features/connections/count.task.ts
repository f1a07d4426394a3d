import { pairCount } from '#analysis';
import type { MatrixFilter, PairCount } from '#contracts';
import { defineRevisionTask } from '../../core/analysis/revision-task.ts';
import { queryOf } from './filter.ts';

export default defineRevisionTask(import.meta.url, ({ state, view }, filter: MatrixFilter): PairCount =>
  pairCount(state, queryOf(filter), view),
);
