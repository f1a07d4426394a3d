export { columnOf } from './connections/column.ts';
export {
  connectionOf,
  Connections,
  endId,
  type Connection,
  type Cursor,
  type Link,
} from './connections/connections.ts';
export { Counterparts } from './connections/counterparts.ts';
export { decidedLinks, type DecidedLink, type Disclose } from './connections/decided.ts';
export { heatMap, pairGrid, type HeatCell, type PairCell } from './connections/grid.ts';
export { matrixEndpoint, matrixOf, type MatrixEndpoint } from './connections/matrix.ts';
export { endpointsNamed, endpointsOfNamespace, query, type ConnectionQuery } from './connections/query.ts';
export {
  byDestination,
  byNamespace,
  groupOf,
  NODES,
  OUTSIDE,
  type NamespaceConnection,
} from './connections/roll-up.ts';
export { bindingRules } from './explain/binding.ts';
export { explain, type Explanation, type Touch } from './explain/explain.ts';
export { outsideExposure, type Exposure } from './explain/exposure.ts';
export { describeAddresses, describeSelection, policyInWords, type PolicyInWords } from './explain/words.ts';
export type { Half } from './impact/differences.ts';
export { arrivalsIn, keepsExisting } from './impact/existing.ts';
export { editBetween, Impact, propose } from './impact/impact.ts';
export { widenedByRelabelling } from './impact/relabelling.ts';
export {
  listsAny,
  summarize,
  type ImpactListing,
  type ChangedConnection,
  type ImpactSummary,
} from './impact/summary.ts';
export { priorityOf } from './lowering/admin-rules.ts';
export { obstaclesTo } from './lowering/installation.ts';
export { DIRECTIONS, STAGES, type Tier } from './lowering/rule.ts';
export { ascending, groupBy, memo } from './memo.ts';
export { compile, ENGINE_VERSION, Model, type Edit, type State } from './model.ts';
export { potentialsIn, sumOfPotentials, type NamespacePotential } from './narrowing/potential.ts';
export { narrowInventory, narrowState, ownsPolicy, type Tenancy } from './narrowing/state.ts';
export { defaultProfile, isOvn, PROFILES, type Profile } from './profile.ts';
export { sourcesOf } from './rows/cells.ts';
export type { Verdict } from './rows/tiers.ts';
export {
  describeSelector,
  isEmptySelector,
  labelOf,
  matchesSelector,
  namespacesNamedIn,
  requirementsOf,
  type Selection,
} from './selectors.ts';
export { Bitset } from './sets/bitset.ts';
export {
  ALL_PORTS,
  describePorts,
  everyPortOf,
  firstPort,
  formatPorts,
  parsePort,
  portRange,
  portSetOf,
  PROTOCOLS,
  type Port,
  type Ports,
  type PortSet,
} from './sets/ports.ts';
export { describeRanges } from './sets/addresses.ts';
export { hostsDiffer, impactReadsPlacement, readsPlacement, shapeOf } from './shape.ts';
export { splitCriteriaOf } from './terms/split-criteria.ts';
export type { CompiledPolicy } from './terms/term.ts';
export { type Endpoint, type EndpointSet, lastingName, type WorkloadEndpoint } from './topology/endpoint.ts';
export { countsOf, workloadNamesOf } from './topology/pod-groups.ts';
export { Topology } from './topology/topology.ts';
export { isOfferedOutside, outsideSourceOf } from './trace/arrivals.ts';
export { nameOfRule, type Decision, type RuleName } from './trace/decisions.ts';
export { Directory, faultInForm, UnknownEndpoint, type Target } from './trace/directory.ts';
export type { Path } from './trace/path.ts';
export { withoutDnsName } from './trace/dns-names.ts';
export { backendsOf, serviceNamed } from './trace/services.ts';
export type { Candidate, Side, Step } from './trace/side.ts';
export { trace, type Flow, type Trace } from './trace/trace.ts';
export { isMadeUp, type Example, type ExampleEnd } from './potential/example.ts';
export type { Ends, Flows } from './potential/flows.ts';
export { homesIn, type HomesOf } from './potential/homes.ts';
export {
  potentialOf,
  proofBy,
  type Potential,
  type PotentialEntry,
  type PotentialException,
} from './potential/potential.ts';
export { besideImpact, cutPotential, type ListedEntry, type PotentialListing } from './potential/today.ts';
export { reachable, type Parties, type Reach } from './potential/reachable.ts';
