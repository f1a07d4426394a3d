import { isNegative, matchesSelector, requirementsOf } from '#engine/internal';
import { nearest, type Labels, type Requirement, type Selector } from '#manifests';
import type { Carrier } from './settings.ts';
import type { Party } from './written.ts';

export interface LabelUse {
  readonly carrier: Carrier;
  readonly requirement: Requirement;
}

export function labelsUsedBy({ pods, nodes }: Omit<Party, 'path'>): LabelUse[] {
  const uses = (carrier: Carrier, selector: Selector | undefined): LabelUse[] =>
    requirementsOf(selector).map((requirement) => ({ carrier, requirement }));
  return [...uses('namespace', pods?.namespaceSelector), ...uses('pod', pods?.podSelector), ...uses('node', nodes)];
}

/** The existing label nearest to the first term of a selector that none of the carriers meets. */
export function nearestLabel(selector: Selector | undefined, carried: readonly Labels[]): string | undefined {
  const unmet = requirementsOf(selector).find(
    (it) => !isNegative(it) && !carried.some((labels) => matchesSelector({ matchExpressions: [it] }, labels)),
  );
  if (!unmet) return undefined;
  const entries = carried.flatMap((labels) => Object.entries(labels));
  const key = nearest(unmet.key, new Set(entries.map(([name]) => name)));
  if (!('values' in unmet)) return key;
  const wanted = unmet.values[0]!;
  const values = new Set(entries.filter(([name]) => name === key).map(([, value]) => value));
  const value = nearest(wanted, values, Infinity);
  if (value !== undefined) return `${key}=${value}`;
  const sameValue = entries.find(([, other]) => other === wanted);
  return sameValue?.join('=');
}
