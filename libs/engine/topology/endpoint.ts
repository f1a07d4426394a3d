import type { ContainerPort, Family, Labels, Pod } from '#manifests';
import type { AddressSet } from '../sets/addresses.ts';
import type { Bitset } from '../sets/bitset.ts';

/** Endpoints, by their `index`. */
export type EndpointSet = Bitset;

interface Common {
  readonly index: number;
  readonly id: string;
  readonly families: readonly Family[];
}

/** The pods of one owner, or a single one of them where a policy tells them apart. Never on the host network. */
export interface WorkloadEndpoint extends Common {
  readonly type: 'workload';
  readonly kind: string;
  readonly namespace: string;
  /** The id of the whole workload: the same as `id`, unless this is one pod of it. */
  readonly workload: string;
  /** The whole workload, always as `namespace/Kind/name`. */
  readonly owner: string;
  /** Those of one of its pods, which stands for all: no policy tells them apart. */
  readonly labels: Labels;
  readonly ports: readonly ContainerPort[];
  readonly openPorts?: Pod['openPorts'];
  /** Empty for a workload that runs nowhere yet. */
  readonly pods: readonly Pod[];
}

export interface NodeEndpoint extends Common {
  readonly type: 'node';
  readonly name: string;
  readonly labels: Labels;
  /** Only named by a hostNetwork pod, so its labels are unknown. */
  readonly implied: boolean;
  /** Its hostNetwork pods. */
  readonly pods: readonly Pod[];
  /** What a `nodes` peer that selects it matches. */
  readonly peerAddresses: AddressSet;
  /** Whether any address of it is known. If not, it may have any outside the pod network. */
  readonly isPlaced: boolean;
  /** The addresses that its traffic may carry. */
  readonly addressesAs: Readonly<Record<End, AddressSet>>;
}

/** The addresses in `[start, end)` that are neither pods nor nodes. No policy cuts the range. */
export interface RangeEndpoint extends Common {
  readonly type: 'range';
  readonly start: bigint;
  readonly end: bigint;
  readonly addresses: AddressSet;
}

export type Endpoint = WorkloadEndpoint | NodeEndpoint | RangeEndpoint;

export type End = 'source' | 'destination';

export type Unnumbered<T extends Endpoint> = Omit<T, 'index'>;

/** The name of its whole workload in any inventory. An id changes when a namesake of another kind comes or goes. */
export function lastingName(endpoint: Endpoint): string {
  return endpoint.type === 'workload' ? endpoint.owner : endpoint.id;
}
