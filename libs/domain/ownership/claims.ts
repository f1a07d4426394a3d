import { groupBy, labelOf, matchesSelector, memo, type Profile, requirementsOf } from '#engine';
import type { Namespace, Selector } from '#manifests';
import type { NamespaceMatch } from '../tenancy/state.ts';
import type { TenantRule } from './rules.ts';

/** All that ownership reads of an inventory. */
export interface Labelling {
  readonly namespaces: readonly Namespace[];
  readonly defaultProfile: Profile;
}

/** Finds the namespaces that tenants and rules take in, without trying every selector on every namespace. */
export class NamespaceIndex {
  /** An implied namespace's labels are unknown, so no selector takes it in, not even a negative one. */
  private readonly labelled: readonly Namespace[];
  private readonly byLabel = new Map<string, ReadonlyMap<string | undefined, readonly Namespace[]>>();

  constructor(private readonly all: readonly Namespace[]) {
    this.labelled = all.filter(({ implied }) => !implied);
  }

  matching({ selector, patterns }: NamespaceMatch): Namespace[] {
    const fits = patterns && new RegExp(`^(?:${patterns.join('|').replaceAll('*', '.*')})$`);
    return [
      ...(selector ? this.selected(selector) : []),
      ...(fits ? this.all.filter(({ name }) => fits.test(name)) : []),
    ];
  }

  /** The values of a rule's label, each with its namespaces. */
  valuesOf({ label, selector }: TenantRule): { value: string; namespaces: Namespace[] }[] {
    return [...this.groupedBy(label)].flatMap(([value, carriers]) => {
      if (value === undefined) return [];
      const namespaces = carriers.filter(({ labels }) => matchesSelector(selector, labels));
      return namespaces.length > 0 ? { value, namespaces } : [];
    });
  }

  private selected(selector: Selector): Namespace[] {
    const [narrowed = this.labelled] = requirementsOf(selector).flatMap((it) =>
      it.operator === 'In' ? [it.values.flatMap((value) => this.groupedBy(it.key).get(value) ?? [])] : [],
    );
    return narrowed.filter(({ labels }) => matchesSelector(selector, labels));
  }

  private groupedBy(key: string): ReadonlyMap<string | undefined, readonly Namespace[]> {
    return memo(this.byLabel, key, () => groupBy(this.labelled, ({ labels }) => labelOf(labels, key)));
  }
}
