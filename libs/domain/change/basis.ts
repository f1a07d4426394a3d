import { ENGINE_VERSION, memo } from '#engine';
import { hashOf } from '#manifests';
import type { TrafficSource, TrafficSummary } from '#traffic';
import type { ClusterState } from '../cluster/state.ts';
import type { Tenant } from '../tenancy/state.ts';

/** The traffic that an evaluation was held against. The sums themselves are not in the log. */
export interface TrafficBasis {
  /** Of the flows that a change could cut, and the day on which each was last seen. */
  readonly digest: string;
  readonly window?: TrafficSummary['window'];
  readonly sources: readonly Omit<TrafficSource, 'records'>[];
}

/** All that an evaluation read, beside the change's content. */
export interface Basis {
  /** It stands for the policies, inventory, settings and guarantees. */
  readonly revision: number;
  /** Whether it also read where the pods run. If not, it holds for later revisions that only move pods. */
  readonly readsPlacement: boolean;
  /** The hash of the cluster's tenants. */
  readonly tenants: string;
  readonly engine: number;
  /** Absent if the cluster had none. */
  readonly traffic?: TrafficBasis;
}

/** A cluster as it is now. */
export interface Present extends Pick<ClusterState, 'revision' | 'shapedAt'> {
  readonly tenants: readonly Tenant[];
  readonly traffic?: TrafficBasis;
  /** Given if pods have moved since the last revision. */
  readonly placement?: number;
}

/** The basis alone, of an evaluation. */
export function basisOf({ revision, readsPlacement, tenants, engine, traffic }: Basis): Basis {
  return { revision, readsPlacement, tenants, engine, ...(traffic && { traffic }) };
}

const hashes = new WeakMap<readonly Tenant[], string>();

export function basisAt({ revision, tenants, traffic }: Present, readsPlacement: boolean): Basis {
  return {
    revision,
    readsPlacement,
    tenants: memo(hashes, tenants, () => hashOf(tenants)),
    engine: ENGINE_VERSION,
    ...(traffic && { traffic }),
  };
}

/** Whether an evaluation now would read just what was read then. */
export function isCurrent(basis: Basis, present: Present): boolean {
  const { tenants, engine } = basisAt(present, basis.readsPlacement);
  const since = basis.readsPlacement ? present.revision : present.shapedAt;
  return (
    basis.revision >= since &&
    (!basis.readsPlacement || present.placement === undefined) &&
    basis.tenants === tenants &&
    basis.engine === engine &&
    basis.traffic?.digest === present.traffic?.digest
  );
}
