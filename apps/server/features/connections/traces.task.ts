import { trace } from '#analysis';
import type { TraceBatch, Traces } from '#contracts';
import { defineRevisionTask } from '../../core/analysis/revision-task.ts';

export default defineRevisionTask(import.meta.url, ({ state, view, revision }, { flows }: TraceBatch): Traces => ({
  revision,
  items: flows.map((flow) => trace(state, flow, view)),
}));
