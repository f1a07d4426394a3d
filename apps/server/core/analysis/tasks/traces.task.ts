import type { TraceBatch, Traces } from '#contracts';
import { defineReading } from '../reading/define.ts';

export default defineReading(import.meta.url, ({ view, revision }, { flows }: TraceBatch): Traces => ({
  revision,
  items: flows.map((flow) => view.trace(flow)),
}));
