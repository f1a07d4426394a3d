export { PROTOCOLS } from '#engine';
export { OUTCOME_VERBS, portWords } from './connections.ts';
export { csvRow } from './csv.ts';
export { cutShort, impactMarkdown, impactRows, remainder, REPLICAS_TITLE, replicaTable } from './impact.ts';
export * from './markdown.ts';
export * from './ports.ts';
export * from './potential.ts';
export * from './selectors.ts';
export * from './text.ts';
