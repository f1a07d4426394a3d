import { isolate, type IsolateOptions } from '#analysis';
import type { Isolation, IsolationQuery } from '#contracts';
import { Refusal } from '#domain';
import { CannotIsolate } from '#generators';
import type { WithTenants } from '../../core/analysis/check-results.ts';
import { checkContext } from '../../core/analysis/checking.ts';
import { defineRevisionTask } from '../../core/analysis/revision-task.ts';
import type { TrafficRef } from '../../core/traffic/stored.ts';

type Query = IsolationQuery & WithTenants & Pick<IsolateOptions, 'proposals' | 'grants'> & { traffic?: TrafficRef };

export default defineRevisionTask(
  import.meta.url,
  async ({ state, compiled, revision }, { tenants, traffic, ...request }: Query, models): Promise<Isolation> => {
    const seen = (await models.traffic(traffic))?.summary;
    try {
      const isolation = isolate(state, { ...request, ...checkContext(compiled, tenants), traffic: seen });
      return { ...isolation, revision, manifests: isolation.manifests.map((policy) => ({ ...policy })) };
    } catch (error) {
      if (!(error instanceof CannotIsolate)) throw error;
      throw new Refusal('conflict', 'cannot-isolate', error.problem, error.remedy);
    }
  },
);
