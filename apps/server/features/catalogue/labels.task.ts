import type { LabelQuery, LabelsInUse } from '#contracts';
import { ascending, memo } from '#engine';
import type { Labels } from '#manifests';
import { containing, defineRevisionTask } from '../../core/analysis/revision-task.ts';

const MAX_KEYS = 1000;
const MAX_VALUES = 200;

export default defineRevisionTask(import.meta.url, ({ view }, query: LabelQuery): LabelsInUse => {
  const { namespaces, workloads, pods, nodes } = view.inventory;
  const ofPods = [...workloads, ...pods].filter(({ namespace }) => namespace === (query.namespace ?? namespace));
  return {
    namespace: keysOf(namespaces, query.search),
    pod: keysOf(ofPods, query.search),
    node: keysOf(nodes, query.search),
  };
});

function keysOf(carriers: readonly { readonly labels: Labels }[], search: string | undefined): LabelsInUse['pod'] {
  const matches = containing(search);
  const byKey = new Map<string, Set<string>>();
  for (const [key, value] of carriers.flatMap(({ labels }) => Object.entries(labels))) {
    if (matches(`${key}=${value}`)) memo(byKey, key, () => new Set()).add(value);
  }
  return [...byKey]
    .sort(([a], [b]) => ascending(a, b))
    .slice(0, MAX_KEYS)
    .map(([key, values]) => ({
      key,
      values: [...values].sort(ascending).slice(0, MAX_VALUES),
      truncated: values.size > MAX_VALUES,
    }));
}
