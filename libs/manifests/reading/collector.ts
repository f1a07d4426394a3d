import type { InventoryEntry } from '../inventory/inventory.ts';
import { hasPrimaryNetwork } from '../kinds/namespace.ts';
import { policyKindOf } from '../kinds/policy.ts';
import { isUnmodelledKind } from '../kinds/unmodelled.ts';
import { INPUT_LIMITS } from '../limits.ts';
import type { Manifests } from './manifests.ts';
import { POLICY_KINDS } from '../names.ts';
import { compareText } from '../plain.ts';
import { type Policy, policyId } from '../policy.ts';
import { type Diagnostic, formatPath, InputError, type PolicyDiagnostic, quote } from '../diagnostics.ts';
import { Field, type FieldDiagnostic } from '../validation/field.ts';
import { readPolicy } from '../validation/policy.ts';
import { buildInventory } from './build-inventory.ts';
import { type InventoryKind, inventoryKindOf, misspeltInventoryKind, readInventoryEntry } from './inventory-entry.ts';
import { type Origin, placeOf, type SourceObject } from './objects.ts';
import { isKustomization, unrenderedIn } from './unrendered.ts';

export interface ReadOptions {
  /** For objects that name no namespace, in place of `default`. */
  readonly namespace?: string;
  /** Refuses anything but policies and a kustomization, for input of which nothing may be passed over. */
  readonly policiesOnly?: boolean;
}

interface Found<T> {
  readonly content: T;
  readonly origin: Origin;
}

interface CheckedPolicy {
  readonly policy: Policy;
  readonly diagnostics: readonly FieldDiagnostic[];
}

const INCOMPLETE = 'Answers may be incomplete: check its effect separately.';

/** Takes objects one at a time, and keeps of each only what a policy can see. */
export class Collector {
  private readonly entries = new Map<string, Found<InventoryEntry>>();
  private readonly policies = new Map<string, Found<CheckedPolicy>>();
  private readonly unmodelled = new Map<string, { readonly first: Origin; count: number }>();
  private readonly warnings: Diagnostic[] = [];
  private readonly errors: Diagnostic[] = [];
  private readonly defaultNamespace: string;
  private count = 0;

  constructor(private readonly options: ReadOptions) {
    this.defaultNamespace = options.namespace ?? 'default';
  }

  /** Whether there is no use in reading on. */
  get overwhelmed(): boolean {
    return this.errors.length >= INPUT_LIMITS.diagnostics || this.count > INPUT_LIMITS.objects;
  }

  refuse(diagnostic: Diagnostic): void {
    if (this.errors.length < INPUT_LIMITS.diagnostics) this.errors.push(diagnostic);
  }

  warn(diagnostic: Diagnostic): void {
    if (this.warnings.length < INPUT_LIMITS.diagnostics) this.warnings.push(diagnostic);
  }

  add(object: SourceObject): void {
    const { value, origin } = object;
    if (++this.count > INPUT_LIMITS.objects) {
      const message = `The input has more than the limit of ${INPUT_LIMITS.objects.toLocaleString('en-US')} objects.`;
      return this.refuse({ ...placeOf(origin), message, remedy: 'Leave out the kinds that no policy can see.' });
    }
    const kind = typeof value.kind === 'string' ? value.kind : '';
    const apiVersion = typeof value.apiVersion === 'string' ? value.apiVersion : '';
    const inventoryKind = inventoryKindOf(apiVersion, kind);
    const policyKind = inventoryKind ? undefined : policyKindOf(apiVersion, kind);
    if (policyKind) return this.addPolicy(object, policyKind);
    if (this.options.policiesOnly && !isKustomization(object)) return this.refuseNonPolicy(apiVersion, kind, origin);
    if (inventoryKind) return this.addToInventory(object, inventoryKind);
    const unrendered = unrenderedIn(object);
    if (unrendered) return this.options.policiesOnly ? this.refuse(unrendered) : this.warn(unrendered);
    if (isKustomization(object)) return;
    if (kind === '') return this.addKindless(object);
    const meant = Object.hasOwn(value, 'metadata') ? misspeltInventoryKind(apiVersion, kind) : undefined;
    if (meant) {
      const diagnostic = {
        field: 'kind',
        message: `There is no kind ${quote(kind)}.`,
        remedy: `Did you mean ${meant}?`,
      };
      return this.refuse({ ...placeOf(origin, ['kind']), ...diagnostic });
    }
    if (isUnmodelledKind(kind)) this.noteUnmodelled(`${quote(kind)} of ${quote(apiVersion)}`, origin);
  }

  finish(): Manifests {
    if (this.errors.length > 0) throw new InputError(this.errors);

    const policies: Policy[] = [];
    const faults: PolicyDiagnostic[] = [];
    const origins = new Map<string, Origin>();
    for (const [id, { content, origin }] of [...this.policies].sort(([a], [b]) => compareText(a, b))) {
      const { policy, diagnostics } = content;
      origins.set(id, origin);
      const shown = diagnostics.toSorted((a, b) => Number(isTolerated(a)) - Number(isTolerated(b)));
      const own = shown
        .slice(0, INPUT_LIMITS.diagnostics)
        .map((diagnostic) => ({ policy: id, ...located(diagnostic, origin), tolerated: isTolerated(diagnostic) }));
      faults.push(...own.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));
      if (diagnostics.every(isTolerated)) policies.push(policy);
    }

    const entries = Array.from(this.entries.values(), ({ content }) => content);
    const namespaces = policies.flatMap((policy) => (policy.kind === 'NetworkPolicy' ? policy.metadata.namespace : []));
    const warnings = [...this.warnings, ...this.unmodelledWarnings()];
    const inventory = buildInventory(entries, namespaces);
    return { inventory, policies, faults, warnings, locate: locator(origins) };
  }

  private refuseNonPolicy(apiVersion: string, kind: string, origin: Origin): void {
    const what = kind === '' ? 'This has no kind, and so' : `${quote(kind)} of ${quote(apiVersion)}`;
    const remedy = `Leave it out: only ${POLICY_KINDS.join(', ')} objects belong here.`;
    this.refuse({ ...placeOf(origin), message: `${what} is not a Kubernetes network policy.`, remedy });
  }

  /** Chart values, package.json and the like have no kind either; only what looks like an object is a mistake. */
  private addKindless({ value, origin }: SourceObject): void {
    const has = (key: string): boolean => Object.hasOwn(value, key);
    if (!has('metadata') || !(has('apiVersion') || has('spec'))) return;
    const remedy = 'Add its kind, such as kind: NetworkPolicy.';
    this.refuse({ ...placeOf(origin), field: 'kind', message: 'This object does not say what kind it is.', remedy });
  }

  private addToInventory({ value, origin }: SourceObject, kind: InventoryKind): void {
    const diagnostics: FieldDiagnostic[] = [];
    const entry = readInventoryEntry(new Field(value, diagnostics), kind, this.defaultNamespace);
    for (const diagnostic of diagnostics.slice(0, INPUT_LIMITS.diagnostics)) {
      if (isTolerated(diagnostic)) this.warn(located(diagnostic, origin));
      else this.refuse(located(diagnostic, origin));
    }
    if (!entry || !diagnostics.every(isTolerated)) return;
    const isNew = this.keep(this.entries, entry.id, { content: entry, origin });
    if (isNew && entry.list === 'namespaces' && hasPrimaryNetwork(entry.value)) {
      this.noteUnmodelled('The primary user-defined network of a namespace', origin);
    }
  }

  private addPolicy({ value, origin, repeatedKeys }: SourceObject, kind: Policy['kind']): void {
    const diagnostics = (repeatedKeys?.() ?? []).map((path): FieldDiagnostic => ({
      path,
      message: 'This key is written twice, so that the first would be lost.',
      remedy: 'Merge the two. If they are meant as two items of a list, give the second its own dash.',
      severity: 'refused',
    }));
    const policy = readPolicy(new Field(value, diagnostics), kind, this.defaultNamespace);
    let id = policyId(policy).replace(/\p{C}/gu, '?');
    // Policies without a name are not one policy.
    if (policy.metadata.name === '') id += `(unnamed ${this.policies.size + 1})`;
    this.keep(this.policies, id, { content: { policy, diagnostics }, origin });
  }

  private keep<T>(known: Map<string, Found<T>>, id: string, found: Found<T>): boolean {
    const first = known.get(id);
    if (!first) {
      known.set(id, found);
    } else if (JSON.stringify(first.content) !== JSON.stringify(found.content)) {
      const { file, line } = placeOf(first.origin);
      const message = `${id} is defined twice, differently: here and at ${line ? `${file}:${line}` : file}.`;
      this.refuse({ ...placeOf(found.origin), message, remedy: 'Remove or rename one of them.' });
    }
    return !first;
  }

  private noteUnmodelled(what: string, origin: Origin): void {
    const known = this.unmodelled.get(what);
    if (known) known.count++;
    else this.unmodelled.set(what, { first: origin, count: 1 });
  }

  private unmodelledWarnings(): Diagnostic[] {
    return Array.from(this.unmodelled, ([what, { first, count }]) => ({
      ...placeOf(first),
      message: `${what} can affect traffic, but is not modelled${count > 1 ? ` (${count} in the input)` : ''}.`,
      remedy: INCOMPLETE,
    }));
  }
}

function isTolerated({ severity }: FieldDiagnostic): boolean {
  return severity === 'tolerated';
}

function located({ path, message, remedy }: FieldDiagnostic, origin: Origin): Diagnostic {
  return { ...placeOf(origin, path), field: formatPath(path), message, remedy };
}

/** Made out here, so that it keeps nothing of the collector alive. */
function locator(origins: ReadonlyMap<string, Origin>): Manifests['locate'] {
  return (policy, path) => {
    const origin = origins.get(policy);
    const { file, line } = origin ? placeOf(origin, path) : {};
    return file === undefined || line === undefined ? undefined : { file, line };
  };
}
