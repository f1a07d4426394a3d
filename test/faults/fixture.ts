import type { Inventory } from '#manifests';
import { readObjects } from '#manifests';
import { clusterObjects } from '../../bench/cluster.ts';
import type { Deployment } from '../../bench/server/deployment.ts';
import type { User } from '../../bench/server/user.ts';
import type { Remote } from './parts/remote.ts';

export const CLUSTER = '/clusters/prod';
export const APPROVALS = 2;
const TENANTS = ['t0', 't1', 't2'];
const REVIEWERS = ['reviewer-1', 'reviewer-2'];

export interface Team {
  readonly namespace: string;
  readonly dev: User;
  readonly lead: User;
}

export interface Fixture {
  readonly admin: User;
  readonly reviewers: readonly User[];
  readonly teams: readonly Team[];
  readonly inventory: Inventory;
}

/** Who may approve an edit to a policy, as it was set up here and whatever the server thinks. */
export function approversOf(policy: string): string[] {
  const tenant = TENANTS.find((name) => policy.startsWith(`NetworkPolicy/${name}-prod/`));
  return [...REVIEWERS, ...(tenant ? [`${tenant}-lead`, `${tenant}-dev`] : [])];
}

/** A small cluster, so that the time goes into races and not into analysis. */
export async function setUpFixture(deployment: Deployment, remote: Remote): Promise<Fixture> {
  const { admin } = deployment;
  const { inventory, policies } = readObjects(clusterObjects({ workloads: 60, replicas: 1 }), 'generated');
  const review = { tenantApprovals: APPROVALS, platformApprovals: APPROVALS };
  await admin.post('/clusters', { name: 'prod', review, git: { url: remote.url } });
  await admin.put(`${CLUSTER}/inventory`, { inventory, adopt: policies });
  const teams = TENANTS.map(async (name) => {
    const namespace = `${name}-prod`;
    await admin.post(`${CLUSTER}/tenants`, { name, namespaces: [namespace] });
    const member = (job: string): Promise<User> => deployment.addUser(`${name}-${job}`, 'member', name);
    return { namespace, dev: await member('dev'), lead: await member('lead') };
  });
  return {
    admin,
    inventory,
    teams: await Promise.all(teams),
    reviewers: await Promise.all(REVIEWERS.map((name) => deployment.addUser(name, 'reviewer'))),
  };
}
