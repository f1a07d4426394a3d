import {
  addressAt,
  addressSet,
  cidrSet,
  UnknownEndpoint,
  type AddressSet,
  type Flow,
  type Model,
} from '#engine/internal';
import { parseAddress, parseCidr } from '#manifests';

/** An ask is a flow, either of whose ends may also be a CIDR outside the cluster. */
export type Ask = Flow;

/** The addresses that an end names, if it is a CIDR or an address. */
export function blockNamed(name: string): AddressSet | undefined {
  if (parseCidr(name)) return cidrSet([name]);
  return parseAddress(name) && addressSet([name]);
}

/** A block never stands for pods: they come and go, and are asked for by name. */
export function outsideOf({ topology }: Model, name: string): AddressSet | undefined {
  const outside = blockNamed(name)?.minus(topology.podNetwork);
  if (outside?.isEmpty)
    throw new UnknownEndpoint(`${name} is inside the pod network.`, 'Name the workload or Service instead.');
  return outside;
}

/** The flows that settle an ask: for a block, one to each end of every stretch that policy treats alike. */
export function flowsOf(model: Model, { from, to, protocol, port }: Ask): Flow[] {
  const namesFor = (name: string): string[] => {
    const outside = outsideOf(model, name);
    if (!outside) return [name];
    const stretches = model.topology.ranges.flatMap(({ addresses }) => addresses.and(outside).runs());
    return [...new Set(stretches.flat().map((bound, i) => addressAt(bound - BigInt(i % 2))))];
  };
  return namesFor(from).flatMap((source) =>
    namesFor(to).map((destination) => ({ from: source, to: destination, protocol, port })),
  );
}
