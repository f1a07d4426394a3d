export * from './addresses.ts';
export {
  EMPTY_INVENTORY,
  type Inventory,
  type InventoryEntry,
  itemKey,
  mapLists,
  WATCHED_INVENTORY_KINDS,
} from './inventory/inventory.ts';
export * from './inventory/difference.ts';
export * from './reading/manifests.ts';
export * from './policy.ts';
export { isBookkeeping, LAST_APPLIED, syncWaveOf } from './bookkeeping.ts';
export { toProtocol } from './conversion/to-cnp.ts';
export { canonicalJson, hashOf } from './hash.ts';
export type { CustomResource } from './kinds/custom-resource.ts';
export type { ApiExtension } from './kinds/api-extension.ts';
export type { Monitor, ScrapedPort } from './kinds/monitor.ts';
export type { Route, RouteBackend } from './kinds/route.ts';
export type { WatchedKind } from './kinds/kind.ts';
export { hasPrimaryNetwork, impliedNamespace, type Namespace, PRIMARY_NETWORK_LABEL } from './kinds/namespace.ts';
export type { UserDefinedNetwork } from './kinds/network.ts';
export type { Node } from './kinds/node.ts';
export { MESH_ANNOTATIONS } from './kinds/pod-habits.ts';
export type { Pod } from './kinds/pod.ts';
export { WATCHED_POLICY_KINDS } from './kinds/policy.ts';
export type { Service, ServicePort } from './kinds/service.ts';
export type { ContainerPort, PodTemplate, Workload } from './kinds/workload.ts';
export { FIREWALL_RULES, INPUT_LIMITS } from './limits.ts';
export { isLabelKey, isLabelValue, isNamespaceName, parsePolicyId, POLICY_KINDS } from './names.ts';
export { claimsOn, LONGEST_OWNER_NAME, OWNER_TOOLS, type PolicyOwner, specManagers } from './owners.ts';
export { nearest } from './nearest.ts';
export {
  type Diagnostic,
  type FieldPath,
  formatDiagnostic,
  formatPath,
  formatPlace,
  groupRepeats,
  InputError,
  LEAST_GROUPED,
  type PolicyDiagnostic,
} from './diagnostics.ts';
export { buildInventory } from './reading/build-inventory.ts';
export { type Copy, type Duplicate, holderOf, refusalsOf, withCopies } from './reading/duplicates.ts';
export { cutDown, readManifests, readObjects } from './reading/read.ts';
export { type CheckedDocument, readChecked } from './text/checked.ts';
export { readDocument } from './text/document.ts';
export { type SourceFile, textOf } from './text/encoding.ts';
export {
  EXPORT_FORMAT,
  exportFiles,
  exportPath,
  inFirstFormat,
  isExportedFile,
  isExportPath,
  writePolicy,
} from './write.ts';
export { type ConversionTarget, convertPolicies } from './conversion/convert.ts';
export { firstWhere } from './plain.ts';
