import { setTimeout as sleep } from 'node:timers/promises';
import type { Change, ChangeSummary, Page } from '#contracts';
import { type Inventory, type Policy, readObjects } from '#manifests';
import { clusterObjects, toYaml } from '../cluster.ts';
import type { Deployment } from './deployment.ts';
import type { User } from './user.ts';

const POLL_MS = 20;
const WAIT_LIMIT_MS = 300_000;

export interface Team {
  readonly namespace: string;
  readonly dev: User;
  readonly lead: User;
}

/** A generated cluster on the server. A tenant's change needs two approvals there. */
export interface BenchCluster {
  readonly path: string;
  readonly admin: User;
  readonly reviewer: User;
  readonly teams: readonly Team[];
  readonly workloads: readonly string[];
  readonly inventory: Inventory;
  readonly policies: readonly Policy[];
}

interface Size {
  readonly workloads: number;
  readonly teams: number;
  readonly seed?: number;
}

export async function createCluster(deployment: Deployment, name: string, size: Size): Promise<BenchCluster> {
  const { admin } = deployment;
  const path = `/clusters/${name}`;
  const { inventory, policies } = readObjects(clusterObjects({ ...size, replicas: 5 }), 'generated');
  await admin.post('/clusters', { name, review: { tenantApprovals: 2 } });
  await admin.put(`${path}/inventory`, { inventory, adopt: policies });

  const teams = Array.from({ length: size.teams }, async (_, index) => {
    const [tenant, namespace] = [`${name}-t${index}`, `t${index}-prod`];
    await admin.post(`${path}/tenants`, { name: tenant, namespaces: [namespace] });
    const member = (job: string): Promise<User> => deployment.addUser(`${tenant}-${job}`, 'member', tenant);
    return { namespace, dev: await member('dev'), lead: await member('lead') };
  });
  return {
    path,
    admin,
    inventory,
    policies,
    teams: await Promise.all(teams),
    reviewer: await deployment.addUser(`${name}-reviewer`, 'reviewer'),
    workloads: [...new Set(inventory.pods.map(({ namespace, labels }) => `${namespace}/${labels.app}`))],
  };
}

export function filesOf(policy: object): { files: object[] } {
  return { files: [{ name: 'change.yaml', content: toYaml([policy]) }] };
}

/** Submits a change, and gives it once its evaluation can be read. */
export async function evaluated({ path }: BenchCluster, author: User, policy: object): Promise<Change> {
  const { id } = await author.post<Change>(`${path}/changes`, { title: 'Benchmark', ...filesOf(policy) });
  const change = await reaching(author, id, ({ status }) => status !== 'evaluating');
  if (change.failure) throw new Error(change.failure);
  return change;
}

export async function merge({ admin, reviewer }: BenchCluster, id: number): Promise<void> {
  for (const approver of [reviewer, admin]) await approver.post(`/changes/${id}/approve`);
  await reaching(admin, id, ({ status }) => status === 'merged');
}

/** Resolves once no open change is owed an evaluation or a merge. */
export async function atRest({ admin, path }: BenchCluster, pollMs = POLL_MS): Promise<void> {
  await poll(
    () => admin.get<Page<ChangeSummary>>(`${path}/changes?status=open&limit=200`),
    ({ items }) => items.every(({ stale, status }) => !stale && status !== 'evaluating' && status !== 'approved'),
    pollMs,
  );
}

export function reaching(
  user: User,
  id: number,
  holds: (change: Change) => boolean,
  pollMs = POLL_MS,
): Promise<Change> {
  return poll(() => user.get<Change>(`/changes/${id}`), holds, pollMs);
}

export async function poll<T>(ask: () => Promise<T>, holds: (answer: T) => boolean, pollMs: number): Promise<T> {
  for (const deadline = Date.now() + WAIT_LIMIT_MS; Date.now() < deadline; await sleep(pollMs)) {
    const answer = await ask();
    if (holds(answer)) return answer;
  }
  throw new Error(`The server did not get there in ${WAIT_LIMIT_MS / 1000} s.`);
}
