import type { ApprovalRule } from '#domain';
import { matchesSelector } from '#engine';
import { defineRevisionTask } from '../../core/analysis/revision-task.ts';

/** For each rule, how many namespaces its selectors take in. None is most likely a mistyped label. */
export default defineRevisionTask(
  import.meta.url,
  ({ view }, { rules }: { revision: number; rules: readonly ApprovalRule[] }): number[] =>
    rules.map(
      ({ into, outOf }) =>
        view.inventory.namespaces.filter(({ labels }) => [into, outOf].some((it) => it && matchesSelector(it, labels)))
          .length,
    ),
);
