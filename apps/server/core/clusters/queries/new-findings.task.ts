import type { Finding } from '#checks';
import type { AtRevision } from '#contracts';
import { lintOf, type WithTenants } from '../../analysis/check-results.ts';
import { defineRevisionTask } from '../../analysis/revision-task.ts';

/** What a revision introduces for the caller. A stored assessment, if it has one, was made for the platform team. */
export default defineRevisionTask(
  import.meta.url,
  async (viewed, { tenants }: AtRevision & WithTenants, models): Promise<readonly Finding[]> => {
    const before = await models.at({ cluster: viewed.cluster, revision: viewed.revision - 1 });
    return lintOf(viewed, tenants, before.state).findings;
  },
);
