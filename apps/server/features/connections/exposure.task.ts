import { exposure, withCaveats } from '#analysis';
import type { ExposureList, ExposureQuery } from '#contracts';
import { defineLiveTask } from '../../core/analysis/live-task.ts';
import { containing } from '../../core/analysis/revision-task.ts';

export default defineLiveTask(
  import.meta.url,
  ({ state, view, live, settings }, query: ExposureQuery): ExposureList => {
    const { exposed, caveats = [] } = exposure(state, { namespaces: query.namespace, settings: settings.checks }, view);
    const found = exposed.filter(({ workload, via }) => [workload, via].some(containing(query.search)));
    const denied = found.filter(({ verdict }) => verdict === 'deny').length;
    const total = query.limit && { total: { all: found.length, denied } };
    return withCaveats({ exposed: found.slice(0, query.limit), ...total }, [...live.ofPolicies(), ...caveats]);
  },
);
