export { aclNameOf } from './acl-names.ts';
export { cutsOfDropped, deniedFlows, flowsInDoubt, trafficCuts, type TrafficCut } from './cuts.ts';
export { aclRecordIn, type AclRecord } from './formats/ovn-acl.ts';
export { TrafficReader, type FileReport, type ReaderOptions } from './reader.ts';
export { FORMATS } from './record.ts';
export { Resolver } from './resolver.ts';
export { isAddresses, TRAFFIC_LIMITS } from './roll-up.ts';
export { liveFlows, seenFlows, usesOf, wasDelivered, type SeenFlow } from './seen.ts';
export { MAX_RECORD_LENGTH } from './splitter.ts';
export {
  coverageOf,
  type Coverage,
  mergeSummaries,
  NO_TRAFFIC,
  type Skipped,
  type TrafficSource,
  type TrafficSummary,
} from './summary.ts';
export { keyOfSum, OUTCOMES, totalOf, type DailySum, type Outcome, type Total } from './sums.ts';
export { addressesOfEnd, admittedPartsOf, verdictOfWays, waysOfSeen } from './ways.ts';
