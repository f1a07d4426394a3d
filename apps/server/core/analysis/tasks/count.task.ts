import type { MatrixFilter, PairCount } from '#contracts';
import { countPairs } from '#engine';
import { defineReading } from '../reading/define.ts';
import { filtered } from './connections.ts';

export default defineReading(import.meta.url, ({ view }, filter: MatrixFilter): PairCount => ({
  pairs: countPairs(filtered(view, filter)),
}));
