export { isAboutUnread } from './base.ts';
export { caveatsOf, caveatsOfImpact, withCaveats, type Caveated } from './caveats.ts';
export { compare } from './compare.ts';
export { diff, streamedDiff, type Diff, type StreamedDiff } from './diff.ts';
export { exposure, type ExposureList } from './exposed.ts';
export { absentAmong, emptyAmong, readFiles, readOneFile } from './files.ts';
export { notRunning, type Caveat } from './gaps.ts';
export { importOf, type LeftOut, policiesLeftOut } from './import.ts';
export { isolate, isolationStatuses, type IsolateOptions, type Isolation } from './isolate.ts';
export { lint, shownFinding, type Lint, type ShownFinding } from './lint.ts';
export { connectionsOf, matrix, pairCount } from './matrix.ts';
export { linkReport, report, reportedConnection } from './report.ts';
export { modelOf, requireMeaning, stateOfManifests, stateOfModel, type State, type View } from './state.ts';
export { explain, trace } from './trace.ts';
export { logSourcesAt, readTraffic, unpacked, type LogSource } from './log-files.ts';
export { listTraffic, type Sighting, type TrafficFilter, type TrafficItem, type TrafficList } from './traffic/list.ts';
export { caveatsOfTraffic } from './traffic/caveats.ts';
export { packetIn, traceAclLine, type AclTrace } from './traffic/acl-line.ts';
export {
  disagreements,
  seenDrops,
  type Deciding,
  type Disagreement,
  type SeenDrop,
  type TrafficReport,
} from './traffic/verdicts.ts';
export { unusedFlows, unusedRules, type UnusedRule } from './traffic/unused.ts';
export { suggest, type Suggestion } from './traffic/suggest.ts';
