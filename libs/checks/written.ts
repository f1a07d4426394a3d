// The parts of a policy as they are written, each with its place, in one form for all kinds.
import {
  adminRulesOf,
  adminSelection,
  DIRECTIONS,
  networkSelection,
  requirementsOf,
  selectsPods,
  type Direction,
  type CompiledPolicy,
  type Rule,
  type Selection,
  type Term,
  type Topology,
} from '#engine/internal';
import {
  isAdminPolicy,
  NAMESPACE_NAME_LABEL,
  parseCidr,
  type AdminPeer,
  type AdminPolicy,
  type FieldPath,
  type FirewallDestination,
  type NetworkPolicy,
  type NetworkPolicyPeer,
  type Policy,
  type Selector,
} from '#manifests';

export type Lowered<Manifest> = CompiledPolicy & { readonly manifest: Manifest };

export function isAdmin(policy: CompiledPolicy): policy is Lowered<AdminPolicy> {
  return isAdminPolicy(policy.manifest);
}

export function isNetwork(policy: CompiledPolicy): policy is Lowered<NetworkPolicy> {
  return policy.tier === 'network';
}

/** Of a NetworkPolicy, by its id as written: one with an invalid name still has an owner. */
export function namespaceOf(policy: string | undefined): string | undefined {
  const [kind, namespace] = policy?.split('/') ?? [];
  return kind === 'NetworkPolicy' ? namespace : undefined;
}

/** A subject or a peer. It has one of `pods`, `nodes` and `cidrs`, or none if it names domains. */
export interface Party {
  readonly path: FieldPath;
  readonly pods?: Selection;
  readonly nodes?: Selector;
  readonly cidrs?: readonly string[];
  readonly except?: readonly string[];
}

export interface WrittenRule {
  readonly rule: Rule;
  readonly path: FieldPath;
  /** None where a NetworkPolicy rule admits everyone. */
  readonly peers: readonly Party[];
  /** Those that the profile enforces where the flow arrives. */
  readonly terms: readonly Term[];
}

export function subjectOf({ manifest }: Pick<CompiledPolicy, 'manifest'>): Party & { readonly pods: Selection } {
  if (manifest.kind === 'EgressFirewall')
    return { path: ['metadata', 'namespace'], pods: { namespace: manifest.metadata.namespace } };
  if (manifest.kind !== 'NetworkPolicy')
    return { path: ['spec', 'subject'], pods: adminSelection(manifest.spec.subject) };
  const pods = { namespace: manifest.metadata.namespace, podSelector: manifest.spec.podSelector };
  return { path: ['spec', 'podSelector'], pods };
}

export function pathOf({ direction, index }: Rule): FieldPath {
  return index === undefined ? ['spec', 'policyTypes'] : ['spec', direction, index];
}

export function rulesOf(policy: CompiledPolicy): WrittenRule[] {
  return DIRECTIONS.flatMap((direction) => {
    const peersByRule = peersOfRules(policy, direction);
    return policy.rules
      .filter((rule) => rule.direction === direction && rule.index !== undefined)
      .map((rule) => {
        const path = pathOf(rule);
        const list = direction === 'ingress' ? 'from' : 'to';
        return {
          rule,
          path,
          peers: peersByRule[rule.index!]!.map((peer, i) => ({
            ...peer,
            path: [...path, list, ...(rule.tier === 'firewall' ? [] : [i])],
          })),
          terms: policy.terms.filter((term) => term.rule === rule && !term.inert && !term.atSource),
        };
      });
  });
}

export function partiesOf(policy: CompiledPolicy): Party[] {
  return [subjectOf(policy), ...rulesOf(policy).flatMap(({ peers }) => peers)];
}

/** The pods that a policy names, as its subject or as peers. */
export function selectionsOf(manifest: Policy): Selection[] {
  const peers = DIRECTIONS.flatMap((direction) => peersOfRules({ manifest }, direction).flat());
  return [subjectOf({ manifest }), ...peers].flatMap(({ pods }) => pods ?? []);
}

function peersOfRules({ manifest }: Pick<CompiledPolicy, 'manifest'>, direction: Direction): Omit<Party, 'path'>[][] {
  if (manifest.kind === 'EgressFirewall') return manifest.spec.egress.map(({ to }) => [firewallPeer(to)]);
  if (manifest.kind !== 'NetworkPolicy')
    return adminRulesOf(manifest, direction).map(({ peers }) => peers.map(adminPeer));
  return (manifest.spec[direction] ?? []).map(({ from, to }) =>
    (from ?? to ?? []).map((peer) => networkPeer(manifest.metadata.namespace, peer)),
  );
}

function adminPeer(peer: AdminPeer): Omit<Party, 'path'> {
  if (selectsPods(peer)) return { pods: adminSelection(peer) };
  if ('nodes' in peer) return { nodes: peer.nodes };
  return 'networks' in peer ? { cidrs: peer.networks } : {};
}

function firewallPeer(to: FirewallDestination): Omit<Party, 'path'> {
  if ('nodeSelector' in to) return { nodes: to.nodeSelector };
  return 'cidrSelector' in to && parseCidr(to.cidrSelector) ? { cidrs: [to.cidrSelector] } : {};
}

function networkPeer(namespace: string, peer: NetworkPolicyPeer): Omit<Party, 'path'> {
  const { ipBlock } = peer;
  return ipBlock ? { cidrs: [ipBlock.cidr], except: ipBlock.except } : { pods: networkSelection(namespace, peer) };
}

/** Whether a selection takes in every namespace that there could ever be. */
export function spansAllNamespaces({ namespace, namespaceSelector }: Selection): boolean {
  return (
    namespace === undefined &&
    requirementsOf(namespaceSelector).every(
      ({ key, operator }) => key === NAMESPACE_NAME_LABEL && operator === 'Exists',
    )
  );
}

/** What a tenant's model cannot resolve of some peers, for a finding's extent. Without any peer, a rule has everyone. */
export function withheldPeers({ withheld }: Topology, peers: readonly Party[]): Selection[] {
  if (withheld.isEmpty) return [];
  return peers.length === 0 ? [{}] : peers.flatMap(({ pods }) => (pods && pods.namespace === undefined ? pods : []));
}
