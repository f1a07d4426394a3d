import { createHash } from 'node:crypto';
import {
  addressSet,
  DIRECTIONS,
  groupBy,
  portRange,
  setOf,
  unitePorts,
  type Direction,
  type Model,
  type Target,
  type Way,
  type WorkloadEndpoint,
} from '#engine/internal';
import type { NetworkPolicy, NetworkPolicyPeer } from '#manifests';
import { blockNamed, outsideOf, type Ask } from './ask.ts';
import { keepingPermits } from './keep.ts';
import { networkPolicy } from './network-policy.ts';
import { blockPeers, portEntries, selectorOf, workloadPeer } from './peers.ts';

/** What one workload needs, in one direction. */
export interface SideDraft {
  readonly direction: Direction;
  readonly namespace: string;
  readonly workload: string;
  /** No NetworkPolicy isolated it before, so further policies keep what was open. */
  readonly isolates: boolean;
  readonly policies: readonly NetworkPolicy[];
}

const NAME_LENGTH = 54;

/** Policies for just the sides that stop some of these ways. */
export function draftSides(model: Model, ask: Ask, ways: readonly Way[]): SideDraft[] {
  return DIRECTIONS.flatMap((direction) => {
    const stopped = ways.flatMap((way) => {
      const { endpoint } = direction === 'egress' ? way.source : way.destination;
      return way.path[direction].verdict !== 'allow' && endpoint.type === 'workload' ? { subject: endpoint, way } : [];
    });
    return [...groupBy(stopped, ({ subject }) => subject.workload).values()].map((own) =>
      draftSide(
        model,
        ask,
        direction,
        own[0].subject,
        own.map(({ way }) => way),
      ),
    );
  });
}

function draftSide(
  model: Model,
  ask: Ask,
  direction: Direction,
  subject: WorkloadEndpoint,
  ways: readonly Way[],
): SideDraft {
  const { topology } = model;
  const { namespace, workload } = subject;
  const permits = [...groupBy(ways, (way) => JSON.stringify(peersOf(model, ask, direction, way, namespace)))].map(
    ([, alike]) => ({
      peers: peersOf(model, ask, direction, alike[0], namespace),
      ...portEntries(unitePorts(alike.map(({ destination }) => portRange(ask.protocol, destination.port)))),
    }),
  );
  const podSelector = selectorOf(topology, subject);
  const other = direction === 'egress' ? `to-${ask.to}` : `from-${ask.from}`;
  const name = nameFor(ask, `${shortName(workload)}-${other}`);
  const allowing = networkPolicy({ name, namespace }, podSelector, {
    [direction]: permits.filter(({ peers }) => peers.length > 0),
  });

  const open = topology
    .list(topology.select({ namespace, podSelector }))
    .filter((it) => it.type === 'workload')
    .filter((it) => !model.rows[direction].termsOn(it, it.families[0]!).some(({ rule }) => rule.index === undefined));
  const keeping = [...groupBy(open, (it) => it.workload)].flatMap(([id, endpoints]) => {
    const kept = keepingPermits(model, direction, setOf(endpoints), namespace);
    const metadata = { name: nameFor(ask, `${shortName(id)}-keeps-${direction}`), namespace };
    return kept.length > 0 ? networkPolicy(metadata, selectorOf(topology, endpoints[0]), { [direction]: kept }) : [];
  });
  return { direction, namespace, workload, isolates: open.length > 0, policies: [allowing, ...keeping] };
}

function peersOf(model: Model, ask: Ask, direction: Direction, way: Way, home: string): NetworkPolicyPeer[] {
  const [name, { endpoint, addresses = [] }]: [string, Target] =
    direction === 'egress' ? [ask.to, way.destination] : [ask.from, way.source];
  const outside = outsideOf(model, name);
  if (outside) return blockPeers(outside, blockNamed(name));
  return endpoint.type === 'workload'
    ? [workloadPeer(model.topology, endpoint, home)]
    : blockPeers(addressSet(addresses));
}

function shortName(id: string): string {
  return id.slice(id.indexOf('/') + 1);
}

/** Readable, and different for each ask, so that reverting one access leaves the others alone. */
function nameFor({ from, to, protocol, port }: Ask, words: string): string {
  const hash = createHash('sha256')
    .update(JSON.stringify([from, to, protocol, port, words]))
    .digest('hex');
  const slug = words
    .toLowerCase()
    .replace('service:', '')
    .replace(/[^a-z\d]+/g, '-');
  return `${slug.slice(0, NAME_LENGTH).replace(/^-|-$/g, '')}-${hash.slice(0, 8)}`;
}
