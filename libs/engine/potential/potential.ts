// What an edit does to any pod that could exist, one side at a time.
import { hashOf } from '#manifests';
import type { Half } from '../impact/differences.ts';
import type { Direction, Tier } from '../lowering/rule.ts';
import type { Edit, State } from '../model.ts';
import { nameOfRule, outcomeOf, type Decision, type Outcome, type RuleName } from '../trace/decisions.ts';
import type { Box } from './box.ts';
import { addressAt, DOMAIN, ENDS, isChoice, kindAt, PORT } from './dimensions.ts';
import { entriesOf, type Entry } from './entries.ts';
import type { Example } from './example.ts';
import type { Exception } from './exceptions.ts';
import { flowsOf, type Flows } from './flows.ts';
import type { RuleBox } from './rule-boxes.ts';
import { BudgetSpent, Search } from './search.ts';
import { isDefault } from './side.ts';
import { partsOf, sidesOf, type Part, type Sides, type When } from './sides.ts';
import { World } from './world.ts';

/** In the network tier, no `policy` stands for whatever NetworkPolicies a namespace that is not edited may have. */
export interface PotentialException extends RuleName {
  readonly when: When;
  readonly tier: Tier;
  readonly outcome: Outcome;
  /** What sets its part off from the rest of the entry. */
  readonly where: Partial<Flows>;
}

export interface PotentialEntry extends Flows {
  readonly direction: Direction;
  /** Absent, like `after`, from the entry that stands for all that a spent search did not get to. */
  readonly before?: Decision;
  readonly after?: Decision;
  /** The Pass that takes the flows past whichever of the two rules is in the earlier tier. */
  readonly passedBy?: RuleName & { readonly when: When };
  readonly except: readonly PotentialException[];
  /** The peer may be outside the cluster. */
  readonly outside?: true;
  readonly example?: Example;
  /** The flows may flip, for this `reason`. */
  readonly uncertain?: true;
  readonly reason?: string;
  /** The search could not settle whether any flow flips. It counts as real. */
  readonly unproved?: true;
}

export interface Potential extends Readonly<Record<Half, readonly PotentialEntry[]>> {
  /** Equal for potentials that flip the same flows for the same reasons, whatever their rules are called. */
  readonly digest: string;
}

/** It reads no pod, and no NetworkPolicy outside the namespaces that the edit touches. */
export function potentialOf(state: State, edit: Edit): Potential {
  const world = new World(state);
  return potentialOfParts(world, partsOf(world, state.policies, edit), publish);
}

export function potentialOfParts(
  world: World,
  parts: readonly Part[],
  tell: (world: World, entry: Entry, sides: Sides) => PotentialEntry,
): Potential {
  const found: Record<Half, PotentialEntry[]> = { opened: [], closed: [] };
  const canonical = new Set<string>();

  for (const part of parts) {
    const { direction, subjects } = part;
    const search = new Search(world, parts.length);
    try {
      const sides = sidesOf(part, search);
      for (const entry of entriesOf(sides, search)) {
        found[halfOf(entry)].push(tell(world, entry, sides));
        canonical.add(canonicalForm(world, entry));
      }
    } catch (error) {
      if (!(error instanceof BudgetSpent)) throw error;
      const rest = { direction, ...flowsOf(subjects), except: [], outside: true, unproved: true } as const;
      for (const entries of Object.values(found)) entries.push(rest);
      canonical.add(`unproved ${direction} ${subjects.key}`);
    }
  }
  return { ...found, digest: hashOf([...canonical].sort()) };
}

/** What a potential says of the claim that its edit changes nothing for any pod. */
export function proofBy({ opened, closed }: Pick<Potential, Half>): 'proved' | 'unproved' | 'refuted' {
  const entries = [...opened, ...closed];
  if (entries.length === 0) return 'proved';
  return entries.every(({ unproved }) => unproved) ? 'unproved' : 'refuted';
}

function halfOf({ after }: Entry): Half {
  return after.rule.action === 'Allow' ? 'opened' : 'closed';
}

export function publish(world: World, entry: Entry): PotentialEntry {
  const { direction, via, example, doubt } = entry;
  const box = plain(world, entry.box);
  return {
    direction,
    ...flowsOf(box),
    before: decisionOf(entry.before),
    after: decisionOf(entry.after),
    ...(via && { passedBy: { when: via.when, ...nameOfRule(via.pass.rule) } }),
    except: entry.exceptions.map((it) => publishException(box, { ...it, box: plain(world, it.box) })),
    ...(entry.outside && { outside: true }),
    ...(example ? { example } : { unproved: true }),
    ...(doubt !== undefined && { uncertain: true, reason: doubt }),
  };
}

function publishException(whole: Box, { when, taker: { rule }, box }: Exception): PotentialException {
  const cuts = whole.cutBy(box);
  const { from, to, ports, portNames } = flowsOf(box.without((dimension) => !cuts.includes(dimension)));
  const where = {
    ...(Object.keys(from).length > 0 && { from }),
    ...(Object.keys(to).length > 0 && { to }),
    ...(cuts.includes(PORT) && { ports }),
    ...(portNames && { portNames }),
  };
  return { when, tier: rule.tier, outcome: outcomeOf(rule), ...(rule.policy && nameOfRule(rule)), where };
}

function decisionOf(it: RuleBox): Decision {
  const { direction, tier, policy } = it.rule;
  const outcome = outcomeOf(it.rule) as Decision['outcome'];
  return { direction, tier: isDefault(it) ? 'default' : tier, outcome, ...(policy && nameOfRule(it.rule)) };
}

/** Without what a reader has no use for: open choices, and addresses that every pod has. */
export function plain({ podNetwork }: World, box: Box): Box {
  const moot = ENDS.filter((end) => {
    const kinds = box.get(kindAt(end));
    return kinds.has('pod') && !kinds.has('outside') && box.get(addressAt(end)).covers(podNetwork);
  }).map(addressAt);
  return box.without((it) => (isChoice(it) && !it.startsWith(DOMAIN)) || moot.some((address) => address === it));
}

function canonicalForm(world: World, entry: Entry): string {
  const keyOf = (box: Box): string => plain(world, box).key;
  const exceptions = entry.exceptions.map(({ box, passed }) => [keyOf(box), ...passed.map(keyOf).sort()].join());
  const flags = [entry.outside, entry.example === undefined, entry.doubt !== undefined];
  return JSON.stringify([halfOf(entry), entry.direction, keyOf(entry.box), flags, [...new Set(exceptions)].sort()]);
}
