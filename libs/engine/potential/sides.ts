// What an edit makes of one direction: its rules before and after, less those that no edited rule has a flow in common with.
import { policyId, type Policy } from '#manifests';
import type { Direction } from '../lowering/rule.ts';
import { memo } from '../memo.ts';
import type { Edit } from '../model.ts';
import { Box } from './box.ts';
import { namespaceAt, SUBJECT_END, TENANT } from './dimensions.ts';
import { podBounds, ruleBoxesOf, type RuleBox } from './rule-boxes.ts';
import type { Search } from './search.ts';
import { defaultAllow, Side } from './side.ts';
import { Values } from './values.ts';
import type { World } from './world.ts';

export const WHENS = ['before', 'after'] as const;
export type When = (typeof WHENS)[number];

export interface Sides extends Readonly<Record<When, Side>> {
  readonly direction: Direction;
  /** The rules that only one of the two has. */
  readonly changed: ReadonlySet<RuleBox>;
  readonly editedPolicies: ReadonlySet<string>;
}

/** The rules that bear on an edit: those of the admin tiers, and of the namespaces whose NetworkPolicies it edits. */
export class EditedRules {
  private readonly edited: ReadonlySet<string>;
  private readonly namespaces: ReadonlySet<string>;
  private readonly kept: readonly RuleBox[];
  private readonly own: Readonly<Record<When, readonly RuleBox[]>>;

  constructor(world: World, policies: readonly Policy[], { put = [], delete: deleted = [] }: Edit) {
    this.edited = new Set([...deleted, ...put.map(policyId)]);
    const names = new Set([...this.edited].map((id) => id.slice(id.lastIndexOf('/') + 1)));
    const isEdited = (policy: Policy): boolean => names.has(policy.metadata.name) && this.edited.has(policyId(policy));
    const replaced = policies.filter(isEdited);
    this.namespaces = new Set(
      [...replaced, ...put].flatMap((policy) => (policy.kind === 'NetworkPolicy' ? policy.metadata.namespace : [])),
    );
    const bears = (policy: Policy): boolean =>
      policy.kind !== 'NetworkPolicy' || this.namespaces.has(policy.metadata.namespace);
    const boxesOf = (some: readonly Policy[]): RuleBox[] => some.flatMap((policy) => ruleBoxesOf(world, policy));
    this.kept = boxesOf(policies.filter((policy) => bears(policy) && !isEdited(policy)));
    this.own = { before: boxesOf(replaced), after: boxesOf(put) };
  }

  sidesOf(direction: Direction, search: Search): Sides {
    const inDirection = (rules: readonly RuleBox[]): RuleBox[] => rules.filter((it) => it.rule.direction === direction);
    const [before, after] = [inDirection(this.own.before), inDirection(this.own.after)];
    const changed = new Set([...onlyIn(before, after), ...onlyIn(after, before)]);
    const changedBoxes = [...changed].map(({ box }) => box);
    const near = (rules: readonly RuleBox[]): RuleBox[] =>
      rules.filter((it) => {
        if (changed.has(it)) return true;
        const position = changedBoxes.findIndex((box) => box.intersects(it.box));
        search.spend(position < 0 ? changedBoxes.length : position + 1);
        return position >= 0;
      });
    const shared = near([...inDirection(this.kept), ...this.otherTenants(direction), defaultAllow(direction)]);
    return {
      direction,
      changed,
      editedPolicies: this.edited,
      before: new Side([...near(before), ...shared]),
      after: new Side([...near(after), ...shared]),
    };
  }

  /** In any other namespace the tenant may allow a flow, isolate the pod, or do neither. */
  private otherTenants(direction: Direction): RuleBox[] {
    const end = SUBJECT_END[direction];
    const subjects = Box.of([...podBounds(end, {}), [namespaceAt(end), Values.allBut(...this.namespaces)]])!;
    return (['Allow', 'Deny'] as const).map((action) => ({
      rule: { policy: '', tier: 'network', direction, action },
      rank: action === 'Allow' ? 0 : 2,
      box: subjects.with(TENANT, Values.of(action)),
    }));
  }
}

function onlyIn(rules: readonly RuleBox[], others: readonly RuleBox[]): RuleBox[] {
  const keys = new Set(others.map(keyOf));
  return rules.filter((it) => !keys.has(keyOf(it)));
}

const keyCache = new WeakMap<RuleBox, string>();

/** Equal for rules that do the same at the same place. Among NetworkPolicies, no place differs from another. */
export function keyOf(it: RuleBox): string {
  const { tier, policy, index, action } = it.rule;
  const place = tier === 'network' ? '' : `${it.rank} ${policy} ${index}`;
  return memo(keyCache, it, () => `${tier} ${place} ${action} ${it.box.key}`);
}
