import type { InventoryEntry } from '../inventory/inventory.ts';
import { INPUT_LIMITS } from '../limits.ts';
import type { Manifests } from './manifests.ts';
import { isMapping } from '../plain.ts';
import { formatPath, InputError } from '../diagnostics.ts';
import { decode, type SourceFile } from '../text/encoding.ts';
import { Field, type FieldDiagnostic } from '../validation/field.ts';
import { Collector, type ReadOptions } from './collector.ts';
import { inventoryKindOf, readInventoryEntry } from './inventory-entry.ts';
import { objectsIn, objectsInFile } from './objects.ts';

/** Throws `InputError` for input that cannot be read. An invalid policy is reported among the faults instead. */
export function readManifests(files: readonly SourceFile[], options: ReadOptions = {}): Manifests {
  const collector = new Collector(options);
  const budget = { bytes: INPUT_LIMITS.aliasBytes };
  for (const file of files) {
    if (file.content.length === 0) {
      collector.warn({ file: file.name, message: 'The file is empty.', remedy: 'Check the command that wrote it.' });
    }
    try {
      for (const object of objectsInFile(file, budget)) {
        collector.add(object);
        if (collector.overwhelmed) break;
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const isBystander = !options.policiesOnly && files.length > 1 && budget.bytes >= 0 && holdsNoManifest(file);
      for (const diagnostic of error.problems) {
        if (isBystander)
          collector.warn({ ...diagnostic, remedy: 'It was skipped, since it holds no Kubernetes object.' });
        else collector.refuse(diagnostic);
      }
    }
    if (collector.overwhelmed || budget.bytes < 0) break;
  }
  return collector.finish();
}

/** The same for objects that are already parsed. Diagnostics name `sourceName`, and have no lines. */
export function readObjects(objects: readonly unknown[], sourceName: string, options: ReadOptions = {}): Manifests {
  const collector = new Collector(options);
  for (const object of objectsIn(objects, { file: sourceName, path: [] })) {
    collector.add(object);
    if (collector.overwhelmed) break;
  }
  return collector.finish();
}

/**
 * Cuts one object down, for a watcher that keeps entries by their `id` and calls `buildInventory` on them. Gives
 * nothing for a kind that is no part of an inventory, and throws `InputError` for an object that cannot be read.
 */
export function cutDown(object: unknown, sourceName: string): InventoryEntry | undefined {
  if (!isMapping(object) || typeof object.kind !== 'string' || typeof object.apiVersion !== 'string') return undefined;
  const kind = inventoryKindOf(object.apiVersion, object.kind);
  if (!kind) return undefined;
  const diagnostics: FieldDiagnostic[] = [];
  const entry = readInventoryEntry(new Field(object, diagnostics), kind, 'default');
  if (diagnostics.every(({ severity }) => severity === 'tolerated')) return entry;
  throw new InputError(
    diagnostics.map(({ path, message, remedy }) => ({ file: sourceName, field: formatPath(path), message, remedy })),
  );
}

/** A folder may hold a tsconfig.json with comments, or a chart's helpers. If in doubt, it is a manifest. */
function holdsNoManifest({ content }: SourceFile): boolean {
  if (content.length > INPUT_LIMITS.objectBytes) return false;
  const text = typeof content === 'string' ? content : decode(content);
  return !/\b(kind|apiVersion|spec|metadata)["']?\s*:|\{\{|\0/.test(text);
}
