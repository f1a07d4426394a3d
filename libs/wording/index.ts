export { PROTOCOLS } from '#engine';
export * from './approvals.ts';
export * from './breaks.ts';
export { isolationWords, OUTCOME_VERBS, portWords } from './connections.ts';
export { csvRow } from './csv.ts';
export * from './effect.ts';
export { cutShort, impactMarkdown, impactRows, remainder, REPLICAS_TITLE, replicaTable } from './impact.ts';
export { isolationChange, isolationEffects, isolationVerdict, isolationWarnings } from './isolation.ts';
export { exampleWords } from './flows.ts';
export * from './grants.ts';
export * from './markdown.ts';
export * from './origin.ts';
export * from './owners.ts';
export * from './ports.ts';
export * from './potential.ts';
export * from './promotion.ts';
export * from './report.ts';
export { reportCsv } from './report-csv.ts';
export { reportHtml } from './report-html.ts';
export * from './runs.ts';
export * from './selectors.ts';
export * from './text.ts';
export * from './versions.ts';
export {
  coverageWords,
  evidenceWords,
  minuteWords,
  samplingWords,
  type ShownCoverage,
  sightingWords,
  windowWords,
} from './traffic.ts';
export * from './tenants.ts';
export * from './configuration.ts';
