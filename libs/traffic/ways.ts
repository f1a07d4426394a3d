// Takes a seen flow through a model.
import { addressAt, addressSet, cidrSet, cidrsOf, memo, UnknownEndpoint, waysOf } from '#engine/internal';
import type { AddressSet, Flow, Model, Topology, Verdict, Way } from '#engine/internal';
import { cidrOf, isAddresses } from './roll-up.ts';

/** None where an end has left the inventory. A block of addresses gets a way for each part that policies tell apart. */
export function waysOfSeen(model: Model, { from, to, protocol, port }: Flow): Way[] {
  try {
    return namesOf(model.topology, from).flatMap((source) =>
      namesOf(model.topology, to).flatMap((target) => waysOf(model, { from: source, to: target, protocol, port })),
    );
  } catch (error) {
    if (error instanceof UnknownEndpoint) return [];
    throw error;
  }
}

/** As a trace would give it. Nothing where there is no way. */
export function verdictOfWays(ways: readonly Way[]): Verdict | undefined {
  const [first, ...others] = new Set(ways.map(({ path }) => path.verdict));
  return others.length > 0 ? 'uncertain' : first;
}

/**
 * The parts of a rolled-up block that a model does not deny. Nothing where it denies none or all of it. A block takes in
 * addresses that were never seen, and a scan's, so keeping all of it would widen an allow list.
 */
export function admittedPartsOf(model: Model, flow: Flow): Flow[] | undefined {
  const end = (['from', 'to'] as const).find((it) => isBlock(flow[it]));
  if (!end) return undefined;
  const block = addressesOfEnd(model.topology, flow[end]);
  const denied = model.topology.ranges
    .map(({ addresses }) => addresses.and(block))
    .filter(({ bounds: [first] }) => {
      return first !== undefined && verdictOfWays(waysOfSeen(model, { ...flow, [end]: addressAt(first) })) === 'deny';
    });
  const admitted = denied.reduce((rest, addresses) => rest.minus(addresses), block);
  if (denied.length === 0 || admitted.isEmpty) return undefined;
  return cidrsOf(admitted).map((cidr) => ({ ...flow, [end]: cidr }));
}

function isBlock(end: string): boolean {
  return end.includes('/') && isAddresses(end);
}

const ownAddresses = new WeakMap<Topology, AddressSet>();

/** What an outside end stands for: a block that was rolled up does not mean the pods and nodes within it. */
export function addressesOfEnd(topology: Topology, end: string): AddressSet {
  const addresses = cidrSet([cidrOf(end)]);
  if (!end.includes('/')) return addresses;
  const own = memo(ownAddresses, topology, () => {
    const { nodes, pods } = topology.inventory;
    const hosts = nodes.flatMap(({ addresses: listed, hostAddresses = [] }) => [...listed, ...hostAddresses]);
    return addressSet([...hosts, ...pods.flatMap((pod) => pod.addresses)]).or(topology.podNetwork);
  });
  return addresses.minus(own);
}

function namesOf(topology: Topology, end: string): string[] {
  if (!isBlock(end)) return [end];
  const addresses = addressesOfEnd(topology, end);
  return topology.ranges.flatMap((range) => range.addresses.and(addresses).bounds.slice(0, 1).map(addressAt));
}
