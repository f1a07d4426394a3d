import { readObjects } from '#manifests';
import { INVENTORY, newCluster, STARTING_POLICIES } from '../review/fixture.ts';
import { until } from '../support/index.ts';

/** A new cluster, with the test standing in for its agent. */
export async function reportingCluster(server, options: any = {}) {
  const cluster = await newCluster(server, options);
  const { inventory } = readObjects(options.inventory ?? INVENTORY, 'the cluster');
  const report = (...live) =>
    server.admin.post(`${cluster.path}/agent/reports`, {
      kind: 'whole',
      staleAfter: 86_400,
      warnings: [],
      inventory,
      policies: [...STARTING_POLICIES, ...live].map((manifest) => ({ manifest })),
    });
  return { ...cluster, report };
}

/** The promotion of a change, once its clusters are in these states. */
export function reaches(caller, id: number, states: string, status?: string) {
  let last;
  return until(
    async () => {
      last = (await caller.get(`/changes/${id}/promotion`)).promotion;
      return (
        last?.steps.map(({ state }) => state).join(' ') === states && last.status === (status ?? last.status) && last
      );
    },
    states,
    60_000,
  ).catch((cause) => {
    throw new Error(`The promotion is ${JSON.stringify(last)}`, { cause });
  });
}
