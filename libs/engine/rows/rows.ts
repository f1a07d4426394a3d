import type { Family } from '#manifests';
import { subjectsOf, type Term } from '../terms/term.ts';
import { type Direction } from '../lowering/rule.ts';
import { inEvaluationOrder } from '../lowering/clause.ts';
import { groupBy, memo } from '../memo.ts';
import { Bitset } from '../sets/bitset.ts';
import { resorted } from '../sorted.ts';
import type { Endpoint, EndpointSet } from '../topology/endpoint.ts';
import type { Recut } from '../topology/recut.ts';
import { compact, type Cell } from './cells.ts';
import { matchesOn, partition, signatureOf } from './partition.ts';
import { TermIndex } from './term-index.ts';
import { judge, leads, shutOutBy, type Match } from './tiers.ts';

type Row = readonly Cell[];

/**
 * One direction of a model. A row says what that direction lets through to one destination, from every source. Both
 * directions are kept by destination, since that is where port names resolve, and so that they meet set by set.
 */
export class Rows {
  private readonly bySignature = new Map<string, Row>();
  private readonly candidates = new Map<string, EndpointSet>();
  private readonly bySubject: TermIndex;
  #byPeer?: TermIndex;

  private constructor(
    private readonly direction: Direction,
    /** In evaluation order. */
    readonly terms: readonly Term[],
    private readonly everyone: EndpointSet,
    /** The rows worked out so far, by `slotOf`. */
    private readonly known: (Row | undefined)[],
  ) {
    this.bySubject = new TermIndex(terms, subjectsOf);
  }

  static of(direction: Direction, terms: readonly Term[], everyone: EndpointSet): Rows {
    return new Rows(direction, terms.toSorted(inEvaluationOrder), everyone, []);
  }

  /** Keeps the rows of the destinations that the edit does not touch. */
  edited(removed: readonly Term[], added: readonly Term[]): Rows {
    if (removed.length + added.length === 0) return this;
    const known = this.known.slice();
    for (const index of Bitset.union([...removed, ...added].map(({ destinations }) => destinations))) {
      known.fill(undefined, slotOf(index, 'IPv4'), slotOf(index + 1, 'IPv4'));
    }
    return new Rows(this.direction, resorted(this.terms, inEvaluationOrder, removed, added), this.everyone, known);
  }

  /** The same rows after address ranges were cut anew. Those to the ranges themselves are worked out anew. */
  recut({ firstRange, setOf }: Recut, termOf: (term: Term) => Term): Rows {
    const rows = new Map<Row, Row>();
    const known = this.known
      .slice(0, slotOf(firstRange, 'IPv4'))
      .map(
        (row) => row && memo(rows, row, () => row.map(({ sources, access }) => ({ sources: setOf(sources), access }))),
      );
    return new Rows(this.direction, this.terms.map(termOf), setOf(this.everyone), known);
  }

  /** Destinations that the same terms select share one row. */
  rowTo(destination: Endpoint, family: Family): Row {
    const slot = slotOf(destination.index, family);
    while (this.known.length <= slot) this.known.push(undefined);
    return (this.known[slot] ??= this.sharedRow(destination, family));
  }

  /** The terms, inert ones too, that have this endpoint as a subject. */
  termsOn(subject: Endpoint, family?: Family): Term[] {
    return this.bySubject.positionsFor(subject, family).map((position) => this.terms[position]!);
  }

  private get byDestination(): TermIndex {
    if (this.direction === 'ingress') return this.bySubject;
    return (this.#byPeer ??= new TermIndex(joinAlikeTerms(this.terms), ({ destinations }) => destinations));
  }

  private sharedRow(destination: Endpoint, family: Family): Row {
    const index = this.byDestination;
    const positions = index.positionsFor(destination, family).filter((position) => !index.terms[position]!.inert);
    const matches = matchesOn(
      destination,
      positions.map((position) => index.terms[position]!),
    );
    return memo(this.bySignature, signatureOf(positions, matches), () =>
      this.rowOf(this.candidatesFor(positions), matches),
    );
  }

  /** Under a tenant isolation the admin tier shuts out nearly all sources, by many rules. No row need cut those up. */
  private candidatesFor(positions: readonly number[]): EndpointSet {
    const { terms } = this.byDestination;
    const leading = positions.filter((position) => leads(terms[position]!));
    return memo(this.candidates, leading.join(), () =>
      this.everyone.minus(shutOutBy(leading.map((position) => terms[position]!))),
    );
  }

  private rowOf(sources: EndpointSet, matches: readonly Match[]): Row {
    // Nothing gets past the implicit deny of a destination, so later terms need not cut its row.
    const isolation =
      this.direction === 'ingress' ? matches.findIndex(({ term }) => term.rule.index === undefined) : -1;
    const parts = partition(
      sources,
      isolation >= 0 ? matches.filter(({ term }, i) => i <= isolation || term.atSource) : matches,
    );
    return compact(
      parts.map((part) => {
        const { allowed, possible } = judge(part.matches);
        return { sources: part.sources, access: { allowed, possible } };
      }),
    );
  }
}

function slotOf(index: number, family: Family): number {
  return 2 * index + (family === 'IPv4' ? 0 : 1);
}

/**
 * Thousands of NetworkPolicies may say the same of one destination, such as DNS. Their order does not matter, so one
 * term can speak for all of their subjects. So it is with the rules at one index of firewalls, which share no subject.
 */
function joinAlikeTerms(terms: readonly Term[]): Term[] {
  const inTier = (tier: string): Term[] => terms.filter(({ rule, inert }) => rule.tier === tier && !inert);
  const joined = (tier: string, keyOf: (destinations: EndpointSet) => unknown): Term[] =>
    [...groupBy(inTier(tier), ({ destinations }) => keyOf(destinations)).values()]
      .flatMap((sameDestinations) =>
        [...groupBy(sameDestinations, effectKey).values()].map((equal) => ({
          ...equal[0],
          sources: Bitset.union(equal.map(({ sources }) => sources)),
        })),
      )
      .sort((a, b) => a.rank - b.rank);
  // Equal selectors give the same object, which spares NetworkPolicies the cost of a key.
  return [
    ...inTier('admin'),
    ...joined('network', (set) => set),
    ...inTier('baseline'),
    ...joined('firewall', ({ key }) => key),
  ];
}

function effectKey({ rule, rank, family, doubt, ports }: Term): string {
  return `${rank} ${rule.action} ${family} ${doubt !== undefined} ${ports.numbered.key} ${ports.named.length > 0 ? JSON.stringify(ports.named) : ''}`;
}
