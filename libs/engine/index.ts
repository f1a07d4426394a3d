export { columnOf } from './connections/column.ts';
export {
  connectionOf,
  Connections,
  endId,
  type Connection,
  type Cursor,
  type Link,
} from './connections/connections.ts';
export { countPairs, matrixEndpoint, matrixOf, type MatrixEndpoint } from './connections/matrix.ts';
export {
  byDestination,
  byNamespace,
  groupOf,
  NODES,
  OUTSIDE,
  type NamespaceConnection,
} from './connections/roll-up.ts';
export type { Half } from './impact/differences.ts';
export { farEndsOf } from './impact/far-ends.ts';
export { foresee } from './impact/foresee.ts';
export { compare, editBetween, Impact, propose } from './impact/impact.ts';
export { foldsOf, lastingName } from './impact/lasting-names.ts';
export { betweenReplicas, isClustered } from './impact/replicas.ts';
export {
  changedConnection,
  listsAny,
  replicasOf,
  summarize,
  vacantEnd,
  type ImpactListing,
  type ChangedConnection,
  type ImpactSummary,
} from './impact/summary.ts';
export { adminRulesOf, adminSelection, priorityOf, selectsPods } from './lowering/admin-rules.ts';
export {
  ACL_LOGGING_ANNOTATION,
  malformedLabelIn,
  obstaclesTo,
  OVN_MAX_PRIORITY,
  readAclLogging,
  type Obstacle,
} from './lowering/installation.ts';
export { splitCriteriaOf } from './terms/split-criteria.ts';
export { networkSelection } from './lowering/network-peers.ts';
export { isolates } from './lowering/network-policy.ts';
export { ovnPortDepartures } from './lowering/network-ports.ts';
export { DIRECTIONS, TIERS, type Direction, type Rule, type Tier } from './lowering/rule.ts';
export { peersOf, subjectsOf, type CompiledPolicy, type Term } from './terms/term.ts';
export { ascending, groupBy, memo } from './memo.ts';
export { compile, ENGINE_VERSION, Model, type Edit, type State } from './model.ts';
export { defaultProfile, isOvn, PROFILES, type Profile } from './profile.ts';
export { sourcesOf } from './rows/cells.ts';
export { regionsOf, type Region, type FlowBounds } from './rows/regions.ts';
export { judge, resolvePorts, type Judgement, type Match, type Verdict } from './rows/tiers.ts';
export {
  describeSelector,
  isEmptySelector,
  isNegative,
  labelOf,
  matchesSelector,
  requirementsOf,
  type Selection,
} from './selectors.ts';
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
  type AddressSet,
} from './sets/addresses.ts';
export { Bitset } from './sets/bitset.ts';
export {
  ALL_PORTS,
  describePorts,
  everyPortOf,
  firstPort,
  formatPorts,
  NO_PORTS,
  parsePort,
  portRange,
  portSetOf,
  PROTOCOLS,
  unitePorts,
  type Port,
  type Ports,
  type PortSet,
} from './sets/ports.ts';
export type { SplitCriteria } from './topology/split-criteria.ts';
export type { Endpoint, EndpointSet, WorkloadEndpoint } from './topology/endpoint.ts';
export { hostNetworkNamespaceLabels } from './topology/hosts.ts';
export { podNetworkOf } from './topology/layout.ts';
export {
  countsOf,
  PER_POD_LABELS,
  podGroupsOf,
  qualifiedName,
  shortName,
  type PodGroup,
} from './topology/pod-groups.ts';
export { setOf, Topology } from './topology/topology.ts';
export { decisionsFor, nameOfRule, type Decision, type RuleName } from './trace/decisions.ts';
export { Directory, UnknownEndpoint, type Target } from './trace/directory.ts';
export type { Path } from './trace/path.ts';
export { backendsOf, serviceNamed, type Backend } from './trace/services.ts';
export type { Candidate, Side, Step } from './trace/side.ts';
export { trace, waysOf, type Flow, type Trace, type Way } from './trace/trace.ts';
export { endpointsNamed, query, type ConnectionQuery } from './connections/query.ts';
export { explain, type Explanation, type Touch } from './explain/explain.ts';
export { outsideExposure, type Exposure } from './explain/exposure.ts';
export { bindingRules } from './explain/binding.ts';
export { describeAddresses, describeSelection, policyInWords, type PolicyInWords } from './explain/words.ts';
export { heatMap, pairGrid, type HeatCell, type PairCell } from './connections/grid.ts';
export type { Example, ExampleEnd } from './potential/example.ts';
export type { Ends, Flows } from './potential/flows.ts';
export {
  isEmptyPotential,
  potentialOf,
  type Potential,
  type PotentialEntry,
  type PotentialException,
} from './potential/potential.ts';
export { reachable, type Parties } from './potential/reachable.ts';
