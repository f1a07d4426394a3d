// For the libraries that are built on the engine's sets and rows: analysis, checks, generators and ovn.
export * from './index.ts';
export { countPairs } from './connections/matrix.ts';
export { compare } from './impact/impact.ts';
export { betweenReplicas, isClustered } from './impact/replicas.ts';
export { changedConnection, replicasOf, vacantEnd } from './impact/summary.ts';
export { adminRulesOf, adminSelection, selectsPods } from './lowering/admin-rules.ts';
export {
  ACL_LOGGING_ANNOTATION,
  malformedLabelIn,
  OVN_MAX_PRIORITY,
  parseAclLogging,
  readAclLogging,
  type Obstacle,
} from './lowering/installation.ts';
export { networkSelection } from './lowering/network-peers.ts';
export { isolates } from './lowering/network-policy.ts';
export { ovnPortDepartures } from './lowering/network-ports.ts';
export type { Direction, Rule } from './lowering/rule.ts';
export { narrowModel } from './narrowing/model.ts';
export { overridersOf } from './potential/overridden.ts';
export { coversSelection } from './potential/rule-boxes.ts';
export { regionsOf, type Region, type FlowBounds } from './rows/regions.ts';
export { judge, type Judgement, type Match } from './rows/tiers.ts';
export { isNegative, labelOf, matchesSelector } from './selectors.ts';
export {
  addressAt,
  ADDRESSES_OF,
  addressSet,
  cidrSet,
  cidrsOf,
  NO_ADDRESSES,
  FAMILIES,
  familiesIn,
  familyOf,
  pointOf,
  PRIVATE_ADDRESSES,
  type AddressSet,
} from './sets/addresses.ts';
export { Intervals } from './sets/intervals.ts';
export { NO_PORTS, unitePorts } from './sets/ports.ts';
export { peersOf, resolvePorts, subjectsOf, type Term } from './terms/term.ts';
export {
  hairpinAddressesOf,
  hostNetworkNamespaceLabels,
  hostSourcesOf,
  joinSubnetsOf,
  managementAddresses,
} from './topology/hosts.ts';
export { podNetworkOf } from './topology/layout.ts';
export { networksOf, type Network } from './topology/networks.ts';
export { PER_POD_LABELS, podGroupsOf, qualifiedName, shortName, type PodGroup } from './topology/pod-groups.ts';
export type { SplitCriteria } from './topology/split-criteria.ts';
export { setOf } from './topology/topology.ts';
export { acting, decisionsFor, matchesBetween } from './trace/decisions.ts';
export { samplesOf } from './trace/arrivals.ts';
export { familiesBetween, pathOf } from './trace/path.ts';
export { podsAsBackends, type Backend } from './trace/services.ts';
export { waysOf, type Way } from './trace/trace.ts';
export { SHARED_SERVICES } from './trace/networks.ts';
