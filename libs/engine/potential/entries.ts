import type { Direction } from '../lowering/rule.ts';
import type { Box } from './box.ts';
import { HOST_PODS, isChoice, kindAt, PEER_END } from './dimensions.ts';
import { Flow, type Example } from './example.ts';
import { exceptionsTo, type Exception } from './exceptions.ts';
import type { RuleBox } from './rule-boxes.ts';
import type { Hurdle, Search } from './search.ts';
import { actionOf, skippedBy, skips, stageOf, type Route, type Side } from './side.ts';
import { WHENS, type Sides, type When } from './sides.ts';

/** Two rules with different actions, and flows that one may decide before an edit and the other after it. */
export interface Pair extends Readonly<Record<When, RuleBox>> {
  readonly box: Box;
  /** Where the rule of the earlier tier stays, the Pass that takes the flows past it. */
  readonly via?: { readonly when: When; readonly pass: RuleBox };
}

export interface Entry extends Pair {
  readonly direction: Direction;
  readonly exceptions: readonly Exception[];
  /** Whether the peer may be outside the cluster. */
  readonly outside: boolean;
  /** Nothing if the search could neither find a flow nor rule one out. */
  readonly example?: Example;
  /** Why the example may not flip. */
  readonly doubt?: string;
}

export const HOST_POD = 'it takes a hostNetwork pod with those labels, whose node then counts as that pod';

export function* entriesOf(sides: Sides, search: Search): Generator<Entry> {
  for (const pair of pairsOf(sides, search)) {
    const evidence = evidenceFor(pair, sides, search);
    if (!evidence) continue;
    const { onlyHostPods, ...found } = evidence;
    // Told as wide as its rules, it would seem to be about every pod that the selector takes in.
    const box = onlyHostPods ? pair.box.within([[kindAt(PEER_END[sides.direction]), HOST_PODS]])! : pair.box;
    yield { ...pair, direction: sides.direction, ...found, ...exceptionsTo({ ...pair, box }, sides, search) };
  }
}

function* pairsOf(sides: Sides, search: Search): Generator<Pair> {
  const { changed } = sides;
  const withAction = (when: When, action: string): RuleBox[] =>
    sides[when].rules.filter((it) => actionOf(it) === action);
  for (const [was, is] of [
    ['Deny', 'Allow'],
    ['Allow', 'Deny'],
  ] as const) {
    const earlier = withAction('before', was);
    for (const after of withAction('after', is)) {
      search.spend(earlier.length);
      for (const before of earlier) {
        // Rules that both stay, in one tier, keep their order.
        if (stageOf(before) === stageOf(after) && !changed.has(before) && !changed.has(after)) continue;
        const overlap = before.box.intersects(after.box) ? before.box.and(after.box)?.and(sides.subjects) : undefined;
        if (overlap) yield* byPass({ before, after, box: overlap }, sides, search);
      }
    }
  }
}

/** Without this, a new Pass for one port would be told as "everything that the Deny behind it took". */
function* byPass(pair: Pair, sides: Sides, search: Search): Generator<Pair> {
  const [sooner, when] = stageOf(pair.before) < stageOf(pair.after) ? WHENS : WHENS.toReversed();
  const stage = stageOf(pair[sooner]);
  const inStage = stage === stageOf(pair[when]) ? [] : sides[when].rules.filter((it) => stageOf(it) === stage);
  search.spend(sides[when].rules.length);
  const twin = inStage.find(({ rule, box }) => rule.action === pair[sooner].rule.action && box.covers(pair.box));
  if (!twin) return yield pair;
  for (const pass of sides[when].before(twin)) {
    const box = skips(pass, twin) ? pair.box.and(pass.box) : undefined;
    if (box) yield { ...pair, box, via: { when, pass } };
  }
}

type Evidence = Pick<Entry, 'outside' | 'example' | 'doubt'> & { readonly onlyHostPods: boolean };

/** Nothing if no flow is decided by the pair. A flow that surely flips is the better example. */
function evidenceFor(pair: Pair, sides: Sides, search: Search): Evidence | undefined {
  const routes = joined(routesOf(pair, 'before', sides, search), routesOf(pair, 'after', sides, search));
  const risks = WHENS.flatMap((when) => risksTo(pair, when, sides[when]));
  // A later rule may make the example sure by doing the same, but that says nothing of the entry's other flows.
  const ownDoubt = pair.before.doubt ?? pair.after.doubt ?? pair.via?.pass.doubt;
  let found: Evidence | undefined;
  let [outside, onlyHostPods] = [false, true];
  for (const realm of search.world.realms(sides.direction)) {
    const start = pair.box.and(realm.box);
    const any = start ? firstOn(routes, start, [], search) : 'none';
    if (any === 'none') continue;
    outside ||= realm.kind === 'outside';
    onlyHostPods &&= HOST_PODS.has(realm.kind);
    if (any === 'unproved') {
      found ??= { outside, onlyHostPods };
      continue;
    }
    const sure = risks.length > 0 ? firstOn(routes, start!, risks, search) : any;
    const flow = new Flow(search.world, typeof sure === 'string' ? any : sure);
    const doubts = WHENS.filter((when) => sides[when].unsure.length > 0).map((when) =>
      flow.doubtAmong(sides[when].rules),
    );
    const doubt = ownDoubt ?? doubts.find(Boolean) ?? (HOST_PODS.has(realm.kind) ? HOST_POD : undefined);
    if (!doubt) return { outside, onlyHostPods, example: flow.toExample() };
    if (!found?.example) found = { outside, onlyHostPods, example: flow.toExample(), doubt };
  }
  return found;
}

function routesOf({ box, via, ...deciding }: Pair, when: When, sides: Sides, search: Search): Route[] {
  const side = sides[when];
  search.spend(side.rules.length);
  if (via?.when !== when) return side.routesTo(deciding[when], box);
  return joined(side.routesTo(via.pass, box), side.routesTo(deciding[when], box, skippedBy(via.pass) + 1));
}

function joined(firsts: readonly Route[], seconds: readonly Route[]): Route[] {
  return firsts.flatMap((first) =>
    seconds.flatMap((second) => {
      const box = first.box.and(second.box);
      return box ? { box, hurdles: [...first.hurdles, ...second.hurdles] } : [];
    }),
  );
}

function firstOn(
  routes: readonly Route[],
  start: Box,
  more: readonly Hurdle[],
  search: Search,
): ReturnType<Search['first']> {
  let outcome: 'none' | 'unproved' = 'none';
  for (const route of routes) {
    const box = start.and(route.box);
    const found = box ? search.first(box, [...route.hurdles, ...more]) : 'none';
    if (typeof found !== 'string') return found;
    if (found === 'unproved') outcome = found;
  }
  return outcome;
}

/** The unsure rules that might take a flow away from the one that is to decide it. */
function risksTo(pair: Pair, when: When, side: Side): Hurdle[] {
  return side.unsure
    .filter((it) => it.rule.action !== pair[when].rule.action && it !== pair.via?.pass && it.box.intersects(pair.box))
    .map(({ box }) => ({ box: box.without(isChoice) }));
}
