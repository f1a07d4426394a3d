// Today's nodes as destinations. Imagined ones would not do: with any address and any labels, some node would always be
// let in by a rule for the control plane.
import type { Labels } from '#manifests';
import { groupBy, memo } from '../memo.ts';
import { labelOf } from '../selectors.ts';
import { addressSet, type AddressSet } from '../sets/addresses.ts';
import type { NodeEndpoint, Unnumbered } from '../topology/endpoint.ts';
import { Box, type Bound } from './box.ts';
import { addressAt, kindAt, labelAt, labelsAt, namespaceAt, type Kind, type Labelled } from './dimensions.ts';
import type { Hurdle } from './search.ts';
import { ABSENT, Values } from './values.ts';

type Nodes = readonly Unnumbered<NodeEndpoint>[];

/** What only flows to one of the nodes get past. Nodes are told apart just as far as the rules' boxes do. */
export function hurdlesToBeAmong(nodes: Nodes): (rules: readonly Box[]) => Hurdle[] {
  const cache = new Map<string, Hurdle[]>();
  return (rules) => {
    const keysOf = (of: Labelled): string[] =>
      [...new Set(rules.flatMap((box) => box.family(labelsAt('to', of)).map(([key]) => key)))].sort();
    const keys = { node: keysOf('node'), pod: keysOf('pod') };
    return memo(cache, JSON.stringify(keys), () => hurdlesFor(nodes, keys));
  };
}

function hurdlesFor(nodes: Nodes, keys: Readonly<Record<'node' | 'pod', readonly string[]>>): Hurdle[] {
  const having = (of: 'node' | 'pod', labels: Labels): Bound[] =>
    keys[of].map((key) => [labelAt('to', of, key), Values.of(labelOf(labels, key) ?? ABSENT)]);
  const guises = nodes.flatMap(({ labels, implied, pods, isPlaced, peerAddresses, addressesAs: { destination } }) => {
    // A `nodes` peer takes in only the addresses that it knows.
    const isStray = isPlaced && peerAddresses.isEmpty;
    const guise = (kind: Kind, addresses: AddressSet, ...more: Bound[]): { box: Box; addresses: AddressSet } => ({
      box: Box.of([[kindAt('to'), Values.of(kind)], ...(implied ? [] : having('node', labels)), ...more])!,
      addresses,
    });
    return [
      guise(isStray ? 'outside' : 'node', destination),
      ...pods.map((pod) =>
        guise(
          isStray ? 'stray-host-pod' : 'host-pod',
          addressSet(pod.addresses).and(destination),
          [namespaceAt('to'), Values.of(pod.namespace)],
          ...having('pod', pod.labels),
        ),
      ),
    ];
  });
  const boxes = [...groupBy(guises, ({ box }) => box.key).values()].flatMap((alike) => {
    const addresses = alike.map((it) => it.addresses).reduce((all, some) => all.or(some));
    return alike[0].box.within([[addressAt('to'), addresses]]) ?? [];
  });
  return [...boxes.map((box, position) => ({ box, skip: boxes.length - position })), { box: Box.ALL }];
}
