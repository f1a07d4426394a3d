import { INVENTORY_LISTS, type InventoryEntry, LIST_NAMES, type ListName } from '../inventory/inventory.ts';
import { readName, readNamespaceName } from '../kinds/fields.ts';
import { groupOf, hasDottedGroup, type Kind, lettersOf } from '../kinds/kind.ts';
import { nearestWord } from '../nearest.ts';
import { plainCopy } from '../plain.ts';
import type { Field } from '../validation/field.ts';

export interface InventoryKind extends Kind {
  readonly list: ListName;
}

const KINDS = LIST_NAMES.flatMap((list) => INVENTORY_LISTS[list].kinds.map((kind) => ({ ...kind, list })));

/** The group counts as well as the kind: Knative has a Service too, and Longhorn a Node. */
export function inventoryKindOf(apiVersion: string, kind: string): InventoryKind | undefined {
  return KINDS.find(
    (known) =>
      known.kind === kind && (!hasDottedGroup(apiVersion) || groupOf(known.apiVersion) === groupOf(apiVersion)),
  );
}

/** A slip such as `pod` or `Deploymnet`, which must not pass for an unrelated kind. */
export function misspeltInventoryKind(apiVersion: string, kind: string): string | undefined {
  const names = KINDS.map((known) => known.kind);
  return hasDottedGroup(apiVersion) ? undefined : nearestWord(lettersOf(kind), names);
}

export function readInventoryEntry(
  object: Field,
  { kind, aliasOf = kind, list }: InventoryKind,
  defaultNamespace: string,
): InventoryEntry | undefined {
  const { clusterScoped, readName: readOwnName = readName } = INVENTORY_LISTS[list];
  const metadata = object.get('metadata');
  const nameField = metadata.get('name');
  const generated = nameField.present ? undefined : metadata.get('generateName').optional(readName);
  const name = generated?.replace(/(?<=.)-$/, '') ?? readOwnName(nameField.required(`Give the ${kind} a name.`));

  const namespaceField = metadata.get('namespace');
  const namespace = !clusterScoped && namespaceField.text() ? readNamespaceName(namespaceField) : defaultNamespace;
  const id = clusterScoped ? `${aliasOf}/${name}` : `${aliasOf}/${namespace}/${name}`;
  const value = INVENTORY_LISTS[list].read(object, { namespace, name, kind });
  return value === undefined ? undefined : (plainCopy({ id, list, value }) as InventoryEntry);
}
