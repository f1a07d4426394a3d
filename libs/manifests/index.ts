export * from './addresses.ts';
export * from './inventory.ts';
export * from './inventory-difference.ts';
export * from './manifests.ts';
export * from './policy.ts';
export { syncWaveOf } from './bookkeeping.ts';
export { canonicalJson, hashOf } from './hash.ts';
export { INPUT_LIMITS } from './limits.ts';
export {
  isLabelKey,
  isLabelValue,
  isNamespaceName,
  parsePolicyId,
  POLICY_API_VERSIONS,
  POLICY_KINDS,
} from './names.ts';
export { nearest } from './nearest.ts';
export { formatPath, formatDiagnostic, InputError } from './diagnostics.ts';
export { buildInventory } from './reading/build-inventory.ts';
export type { InventoryEntry } from './reading/inventory-entry.ts';
export { cutDown, readManifests, readObjects } from './reading/read.ts';
export { readDocument } from './text/document.ts';
export { textOf } from './text/encoding.ts';
export { exportFiles, exportPath, isExportedFile, isExportPath, writePolicy } from './write.ts';
export { type ConversionTarget, convertPolicies } from './conversion/convert.ts';
