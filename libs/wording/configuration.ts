import { counted } from './text.ts';
import { moveInWords } from './tenants.ts';

interface Effects {
  readonly created: readonly string[];
  readonly deleted: readonly string[];
  readonly moves: readonly { readonly namespace: string; readonly from?: string; readonly to?: string }[];
  readonly conflicts: readonly { readonly message: string }[];
  readonly joined?: readonly Membership[];
  readonly left?: readonly Membership[];
  readonly lapsed?: readonly { readonly name: string; readonly tenant?: string; readonly reason: string }[];
}

interface Membership {
  readonly tenant: string;
  readonly user: string;
}

export interface EffectList {
  readonly title: string;
  readonly items: readonly string[];
  /** Someone loses access, or a promise. */
  readonly isLoss: boolean;
}

/** What follows in one cluster from an edit of its tenants or rules. The losses come first. */
export function effectLists(effects: Effects): EffectList[] {
  const { created, deleted, moves, conflicts, joined = [], left = [], lapsed = [] } = effects;
  const list = (noun: string, what: string, items: readonly string[], isLoss: boolean): EffectList[] =>
    items.length > 0 ? [{ title: `${counted(items.length, noun)} ${what}`, items, isLoss }] : [];
  const members = (all: readonly Membership[]): string[] => all.map(({ tenant, user }) => `${tenant}: ${user}`);
  const [taken, given] = [moves.filter(({ from }) => from), moves.filter(({ from }) => !from)];
  return [
    ...list(
      'guarantee',
      'no longer in force',
      lapsed.map(({ name, reason }) => `${name}: ${reason}`),
      true,
    ),
    ...list('tenant', 'no longer made by a rule', deleted, true),
    ...list(
      'namespace',
      'in conflict',
      conflicts.map(({ message }) => message),
      true,
    ),
    ...list('namespace', 'taken from a tenant', taken.map(moveInWords), true),
    ...list('membership', 'ended', members(left), true),
    ...list('tenant', 'made by a rule', created, false),
    ...list('namespace', 'given to a tenant', given.map(moveInWords), false),
    ...list('membership', 'begun', members(joined), false),
  ];
}

const DONE = { add: 'added', change: 'changed', remove: 'removed' } as const;

interface Step {
  readonly action: keyof typeof DONE;
}

export function stepCounts(steps: readonly Step[], applied: boolean): string {
  const count = (action: string): number => steps.filter((step) => step.action === action).length;
  return Object.entries(DONE)
    .map(([action, done]) => `${count(action)} ${applied ? done : `to ${action}`}`)
    .join(', ');
}

export function subjectInWords({
  kind,
  name,
  clusters,
}: {
  kind: string;
  name: string;
  clusters: readonly string[];
}): string {
  return `${kind} ${name}${clusters.length > 0 ? ` (${clusters.join(', ')})` : ''}`;
}

export function fieldInWords(
  { action }: Step,
  { field, before, after }: { field: string; before?: string; after?: string },
): string {
  return `${field}: ${action === 'change' ? `${before ?? 'none'} -> ${after ?? 'none'}` : (after ?? before)}`;
}
