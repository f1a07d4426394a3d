import type { MatrixFilter, PairCount } from '#contracts';
import { countPairs } from '#engine';
import { defineRevisionTask } from '../../core/analysis/revision-task.ts';
import { filtered } from './connections.ts';

export default defineRevisionTask(import.meta.url, ({ view }, filter: MatrixFilter): PairCount => ({
  pairs: countPairs(filtered(view, filter)),
}));
