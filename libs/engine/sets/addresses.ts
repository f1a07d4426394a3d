import { ADDRESS_BITS, formatAddress, parseAddress, parseCidr, type Family } from '#manifests';
import { Intervals } from './intervals.ts';

/** Addresses of both families on one number line, with a gap so that no run crosses from one to the other. */
export type AddressSet = Intervals<bigint>;

export const FAMILIES: readonly Family[] = ['IPv4', 'IPv6'];
const ORIGIN: Readonly<Record<Family, bigint>> = { IPv4: 0n, IPv6: 1n << 33n };

export const NO_ADDRESSES: AddressSet = Intervals.of<bigint>([]);
export const ADDRESSES_OF: Readonly<Record<Family, AddressSet>> = {
  IPv4: cidrSet(['0.0.0.0/0']),
  IPv6: cidrSet(['::/0']),
};

export const ALL_ADDRESSES = ADDRESSES_OF.IPv4.or(ADDRESSES_OF.IPv6);

/** Those that the internet does not route. */
export const PRIVATE_ADDRESSES: AddressSet = cidrSet([
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '::/127',
  'fc00::/7',
  'fe80::/10',
]);

/** The place on the line of a valid address. */
export function pointOf(address: string): bigint {
  const { family, value } = parseAddress(address)!;
  return ORIGIN[family] + value;
}

export function familyAt(point: bigint): Family {
  return point < ORIGIN.IPv6 ? 'IPv4' : 'IPv6';
}

export function familyOf(address: string): Family {
  return address.includes(':') ? 'IPv6' : 'IPv4';
}

export function familiesIn(set: AddressSet): Family[] {
  return FAMILIES.filter((family) => set.intersects(ADDRESSES_OF[family]));
}

export function addressAt(point: bigint): string {
  const family = familyAt(point);
  return formatAddress({ family, value: point - ORIGIN[family] });
}

export function addressSet(addresses: readonly string[]): AddressSet {
  return Intervals.of(addresses.map(pointOf).map((point) => [point, point + 1n]));
}

/** The union of valid CIDRs. */
export function cidrSet(cidrs: readonly string[]): AddressSet {
  return Intervals.of(
    cidrs.map((cidr) => {
      const { family, first, last } = parseCidr(cidr)!;
      return [ORIGIN[family] + first, ORIGIN[family] + last + 1n];
    }),
  );
}

/** The run `[start, end)` as a CIDR where it is one, else as `first-last`. */
export function formatRange(start: bigint, end: bigint): string {
  const family = familyAt(start);
  const size = end - start;
  const isCidr = (size & (size - 1n)) === 0n && (start - ORIGIN[family]) % size === 0n;
  const length = ADDRESS_BITS[family] - size.toString(2).length + 1;
  return isCidr ? `${addressAt(start)}/${length}` : `${addressAt(start)}-${addressAt(end - 1n)}`;
}

/** The inverse of `formatRange`, for any number of runs. */
export function rangeSet(ranges: readonly string[]): AddressSet {
  return Intervals.of(
    ranges.flatMap((range): [bigint, bigint][] => {
      const [first, last] = range.split('-');
      return last === undefined ? cidrSet([range]).runs() : [[pointOf(first!), pointOf(last) + 1n]];
    }),
  );
}

/** For people: `10.0.0.0/8 except 10.1.0.0/16`, where that is shorter than the runs. */
export function describeRanges(ranges: readonly string[]): string {
  const whole = rangeSet(ranges);
  return familiesIn(whole)
    .map((family) => {
      const set = whole.and(ADDRESSES_OF[family]);
      const [first, last] = [set.bounds[0]! - ORIGIN[family], set.bounds.at(-1)! - 1n - ORIGIN[family]];
      const size = first === last ? 1n : 1n << BigInt((first ^ last).toString(2).length);
      const start = ORIGIN[family] + first - (first % size);
      const holes = Intervals.of([[start, start + size]]).minus(set);
      const isShorter = !holes.isEmpty && cidrsOf(holes).length < cidrsOf(set).length;
      if (!isShorter) return set.runs().map((run) => formatRange(...run));
      return `${formatRange(start, start + size)} except ${holes.runs().flatMap(describeHole).join(' and ')}`;
    })
    .flat()
    .join(', ');
}

/** Neighbouring CIDRs stay as they were written. What is left of one after an `except` can take dozens. */
function describeHole([first, end]: readonly [bigint, bigint]): string[] {
  const cidrs = cidrsOf(Intervals.of([[first, end]]));
  return cidrs.length <= 3 ? cidrs : [formatRange(first, end)];
}

/** The fewest CIDRs that make up a set. */
export function cidrsOf(set: AddressSet): string[] {
  return set.runs().flatMap(([first, end]) => {
    const cidrs: string[] = [];
    for (let start = first; start < end;) {
      let size = 1n;
      while ((start - ORIGIN[familyAt(start)]) % (size * 2n) === 0n && start + size * 2n <= end) size *= 2n;
      cidrs.push(formatRange(start, start + size));
      start += size;
    }
    return cidrs;
  });
}
