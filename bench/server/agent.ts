import type { ReportReceipt } from '#contracts';
import { type InventoryDifference, itemKey, type Pod } from '#manifests';
import { seeded } from '../random.ts';
import type { BenchCluster } from './cluster.ts';

/** The pods that one update restarts, and how seldom one of a mixed lot adds a workload instead. */
export const RESTARTED = 100;
export const ADDING_EVERY = 10;

const VITALS = { staleAfter: 3600, warnings: [] };
const REPLICAS = 5;

/** Reports as a cluster's agent would. */
export class Agent {
  private readonly pods: Pod[];
  private readonly random = seeded(1);
  private base = '';
  private serial = 0;

  private constructor(private readonly cluster: BenchCluster) {
    this.pods = [...cluster.inventory.pods];
  }

  static async start(cluster: BenchCluster): Promise<Agent> {
    const agent = new Agent(cluster);
    const policies = cluster.policies.map((manifest) => ({ manifest }));
    await agent.send({ kind: 'whole', inventory: cluster.inventory, policies });
    return agent;
  }

  /** Each comes back under a new name, with the address and the node of another. */
  restart(count: number): Promise<void> {
    const picked = new Set<number>();
    while (picked.size < count) picked.add(this.random.below(this.pods.length));
    const gone = [...picked].map((position) => this.pods[position]!);
    const put = [...picked].map((position, i) => {
      const { addresses, node } = gone[(i + 1) % count]!;
      return (this.pods[position] = { ...this.renamed(gone[i]!), addresses, node });
    });
    return this.update({ pods: { put, delete: gone.map(itemKey) } });
  }

  /** It has the labels of one that is there, so the same policies select it. */
  addWorkload(): Promise<void> {
    const model = this.random.pick(this.pods);
    const owner = { kind: 'Deployment', name: `added-${this.serial}` };
    const put = Array.from({ length: REPLICAS }, () => ({
      ...this.renamed({ ...model, owner }),
      addresses: [`10.131.${(this.serial >> 8) & 255}.${this.serial & 255}`],
    }));
    return this.update({ pods: { put, delete: [] } });
  }

  private renamed(pod: Pod): Pod {
    const suffix = this.random.below(36 ** 5).toString(36);
    return { ...pod, name: `${pod.owner!.name}-${++this.serial}-${suffix}`, started: new Date().toISOString() };
  }

  private update(inventory: InventoryDifference): Promise<void> {
    return this.send({ kind: 'difference', base: this.base, inventory, policies: [], deleted: [] });
  }

  private async send(report: object): Promise<void> {
    const { admin, path } = this.cluster;
    ({ base: this.base } = await admin.post<ReportReceipt>(`${path}/agent/reports`, { ...VITALS, ...report }));
  }
}
