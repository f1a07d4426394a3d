import { isDeepStrictEqual } from 'node:util';
import type { AgentReport, LiveObject, ReportReceipt } from '#contracts';
import { differenceOf, formatDiagnostic, type Inventory, type Policy, policyId, sizeOfDifference } from '#manifests';
import { ApiError, type Client } from '../client/index.ts';
import type { LiveCluster } from '../kubernetes/live-cluster.ts';
import { storable, zoneStatusOf } from '../kubernetes/live-policy.ts';

/** In seconds. */
export interface Pace {
  readonly interval: number;
  readonly settle: number;
  readonly staleAfter: number;
}

interface InventorySeen {
  readonly inventory: Inventory;
  readonly version: number;
  readonly at: number;
}

/** What the server has acknowledged. */
interface Acknowledged {
  readonly base: string;
  readonly seen: InventorySeen;
  readonly policies: ReadonlyMap<string, LiveObject>;
}

const HEARTBEATS_BEFORE_STALE = 6;
const MAX_WARNINGS = 50;
const MAX_TEXT = 2000;
const KINDS_WITH_ZONES = new Set(['AdminNetworkPolicy', 'BaselineAdminNetworkPolicy', 'EgressFirewall']);
const NEEDS_FULL_REPORT = new Set(['report-gap', 'invalid-difference']);

/** Tells the server how the cluster differs from what it was last told. Nothing is queued, so no outage can pile up. */
export class Reporter {
  private shared: Acknowledged | undefined;
  private lastContact = 0;

  constructor(
    private readonly api: Client,
    private readonly cluster: string,
    private readonly live: LiveCluster,
    private readonly pace: Pace,
    private readonly say: (message: string) => void,
  ) {}

  /** Sends what is due, if anything. */
  async report(): Promise<void> {
    const { trouble, isListed } = this.live;
    if (trouble !== undefined) return this.sendTrouble(trouble);
    if (!isListed) return;
    if (!this.shared) return this.sendWhole();
    try {
      await this.sendDifference(this.shared);
    } catch (error) {
      if (!(error instanceof ApiError && NEEDS_FULL_REPORT.has(error.problem.code))) throw error;
      this.shared = undefined;
      await this.sendWhole();
    }
  }

  private get isHeartbeatDue(): boolean {
    return Date.now() - this.lastContact >= (this.pace.staleAfter * 1000) / HEARTBEATS_BEFORE_STALE;
  }

  private async sendTrouble(trouble: string): Promise<void> {
    if (!this.isHeartbeatDue) return;
    await this.api.put('/clusters/{cluster}/agent/trouble', {
      path: { cluster: this.cluster },
      body: { trouble: sendable(trouble) },
    });
    this.lastContact = Date.now();
  }

  private async sendWhole(): Promise<void> {
    const [seen, policies] = [this.seeInventory(), this.seePolicies()];
    const { inventory } = seen;
    const report = { kind: 'whole' as const, ...this.vitals(), inventory, policies: [...policies.values()] };
    const { revision } = await this.send(report, { seen, policies });
    const contents = `namespaces: ${inventory.namespaces.length}, pods: ${inventory.pods.length}, policies: ${policies.size}`;
    this.say(`Reported the whole cluster (${contents}). ${this.cluster} is at revision ${revision}.`);
    for (const warning of report.warnings) this.say(warning);
  }

  private async sendDifference(shared: Acknowledged): Promise<void> {
    // Each new inventory may make a revision, so pods that come and go are gathered up. Policies cannot wait.
    const isDue =
      shared.seen.version !== this.live.inventoryVersion && Date.now() - shared.seen.at >= this.pace.interval * 1000;
    const seen = isDue ? this.seeInventory() : shared.seen;
    const difference = isDue ? differenceOf(shared.seen.inventory, seen.inventory) : {};
    const inventory = sizeOfDifference(difference) > 0 ? difference : undefined;

    // A namespace's labels can decide whether its policies are an operator's, so those go with it again.
    const relabelled = new Set<string | undefined>(inventory?.namespaces?.put.map(({ name }) => name));
    const policies = this.seePolicies();
    const put = [...policies].flatMap(([id, policy]) => {
      const isKnown = isDeepStrictEqual(policy, shared.policies.get(id));
      return isKnown && !relabelled.has(policy.manifest.metadata.namespace) ? [] : policy;
    });
    const deleted = [...shared.policies.keys()].filter((id) => !policies.has(id));

    if (!inventory && put.length + deleted.length === 0 && !this.isHeartbeatDue) {
      this.shared = { ...shared, seen };
      return;
    }
    const report = { kind: 'difference', ...this.vitals(), base: shared.base, inventory, policies: put, deleted };
    await this.send(report as AgentReport, { seen, policies });
  }

  private async send(report: AgentReport, told: Omit<Acknowledged, 'base'>): Promise<ReportReceipt> {
    const receipt = await this.api.post('/clusters/{cluster}/agent/reports', {
      path: { cluster: this.cluster },
      body: report,
    });
    this.shared = { ...told, base: receipt.base };
    this.lastContact = Date.now();
    return receipt;
  }

  private seeInventory(): InventorySeen {
    return { inventory: this.live.inventory(), version: this.live.inventoryVersion, at: Date.now() };
  }

  private seePolicies(): Map<string, LiveObject> {
    const [zones, settledBefore] = [this.live.zones(), Date.now() - this.pace.settle * 1000];
    return new Map(
      this.live.policies().map((policy) => {
        const { manifest } = policy;
        const status = KINDS_WITH_ZONES.has(manifest.kind) ? zoneStatusOf(policy, zones, settledBefore) : undefined;
        return [policyId(manifest as unknown as Policy), { manifest, zones: status }];
      }),
    );
  }

  private vitals(): Pick<AgentReport, 'staleAfter' | 'warnings'> {
    const warnings = this.live.warnings().slice(0, MAX_WARNINGS).map(formatDiagnostic).map(sendable);
    return { staleAfter: this.pace.staleAfter, warnings };
  }
}

function sendable(text: string): string {
  return storable(text.slice(0, MAX_TEXT));
}
