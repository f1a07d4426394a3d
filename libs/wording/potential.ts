// The potential in the words of its selectors, for the terminal, pages, commits and pull requests.
import { describePorts, describeSelector, groupBy, isEmptySelector, namespacesNamedIn } from '#engine';
import type { Decision, Ends, Example, ExampleEnd, Flows, ListedEntry, PotentialException } from '#engine';
import type { PotentialListing, RuleName } from '#engine';
import type { Labels, Selector } from '#manifests';
import { OUTCOME_VERBS } from './connections.ts';
import { markdownText } from './markdown.ts';

/** Entries that differ only in a rule. */
export interface PotentialRow {
  readonly direction: 'ingress' | 'egress';
  readonly from: string;
  readonly to: string;
  readonly ports: string;
  /** Whole phrases: "was …", "now …", then each "except …" and any doubt. */
  readonly details: readonly string[];
  readonly example?: string;
}

export interface PotentialSection {
  readonly half: 'opened' | 'closed';
  readonly title: string;
  readonly rows: readonly PotentialRow[];
  /** Lines on what is left out. */
  readonly rest: readonly string[];
}

export const NO_POTENTIAL = 'Nothing opens or closes for any pod.';

const TITLES = { opened: 'Opens, for any pod', closed: 'Closes, for any pod' } as const;
const NAME_LABEL = 'kubernetes.io/metadata.name';

/** The halves that have anything, each with at most `limit` rows. */
export function potentialSections(potential: PotentialListing, limit = Infinity): PotentialSection[] {
  return (['opened', 'closed'] as const)
    .filter((half) => potential[half].length > 0)
    .map((half) => {
      const rows = potentialRows(potential[half].filter(({ shown }) => !shown));
      const more = rows.length > 0 ? 'Otherwise only' : 'Only';
      const rest = [
        ...(rows.length > limit ? [`and ${(rows.length - limit).toLocaleString('en')} more, not shown`] : []),
        ...(potential[half].some(({ shown }) => shown)
          ? [`${more} the connections listed, and the same for any pod that is labelled like theirs.`]
          : []),
      ];
      return { half, title: TITLES[half], rows: rows.slice(0, limit), rest };
    });
}

export function potentialMarkdown(potential: PotentialListing, limit?: number): string[] {
  const sections = potentialSections(potential, limit).flatMap(({ title, rows, rest }) => [
    '',
    `**${title}**`,
    ...(rows.length > 0 ? [''] : []),
    ...rows.flatMap((row) => [
      `- ${markdownText(headline(row))}`,
      ...row.details.map((it) => `  - ${markdownText(it)}`),
    ]),
    ...rest.flatMap((line) => ['', line]),
  ]);
  return sections.length > 0 ? sections : ['', NO_POTENTIAL];
}

export function headline({ direction, from, to, ports }: PotentialRow): string {
  return `${direction} from ${from} to ${to}, on ${ports}`;
}

export function potentialRows(entries: readonly ListedEntry[]): PotentialRow[] {
  const alike = groupBy(entries, ({ direction, from, to, ports, portNames, reason, unproved }) =>
    JSON.stringify([direction, from, to, ports, portNames, reason, unproved]),
  );
  return Array.from(alike.values(), (joined) => {
    const [entry] = joined;
    return {
      direction: entry.direction,
      from: endWords(entry.from),
      to: endWords(entry.to),
      ports: portWords(entry),
      details: [...decidedBy(joined, 'before'), ...decidedBy(joined, 'after'), ...exceptions(joined), ...doubts(entry)],
      example: entry.example && exampleWords(entry.example),
    };
  });
}

function decidedBy(joined: readonly ListedEntry[], when: 'before' | 'after'): string[] {
  const decisions = joined.flatMap((entry) => entry[when] ?? []);
  // That a tenant's own policy may also allow a flow goes without saying, beside a rule that does.
  const told = decisions.filter((it) => !isTenants(it) || decisions.every(isTenants));
  const passes = joined.flatMap(({ passedBy }) => (passedBy?.when === when ? ruleWords(passedBy) : []));
  const words = [...new Set(told.map(decisionWords))].join(', or ');
  const passed = passes.length > 0 ? `passed on by ${[...new Set(passes)].join(' or ')}, then ` : '';
  return told.length > 0 ? [`${when === 'before' ? 'was' : 'now'} ${passed}${words}`] : [];
}

function isTenants({ tier, policy }: Pick<Decision, 'tier' | 'policy'>): boolean {
  return tier === 'network' && policy === undefined;
}

function decisionWords(
  decision: Pick<PotentialException, 'outcome' | keyof RuleName> & Pick<Decision, 'tier'>,
): string {
  const { tier, outcome } = decision;
  if (tier === 'default') return 'allowed by default';
  const verb = outcome === 'pass' ? 'passed on' : OUTCOME_VERBS[outcome];
  return isTenants(decision) ? `${verb} by a NetworkPolicy of that namespace` : `${verb} by ${ruleWords(decision)}`;
}

function ruleWords({ policy, rule }: RuleName): string {
  return rule ? `${policy} ${rule}` : `${policy}`;
}

function exceptions(joined: readonly ListedEntry[]): string[] {
  const all = joined.flatMap(({ except }) => except);
  const named = groupBy(
    all.filter((it) => !isTenants(it)),
    decisionWords,
  );
  const tenants = [
    ...new Set(all.filter(isTenants).map(({ outcome }) => (outcome === 'allow' ? 'allows' : 'isolates'))),
  ];
  return [
    ...Array.from(named, ([decision, parts]) => {
      const where = [...new Set(parts.map((part) => whereWords(part.where)))];
      return `except ${where.includes('') ? 'what is' : `${where.join(', or ')}:`} ${decision}`;
    }),
    ...(tenants.length > 0 ? [`except what a NetworkPolicy of that namespace ${tenants.join(' or ')}`] : []),
  ];
}

function doubts({ reason, unproved }: ListedEntry): string[] {
  if (unproved) return ['unproved: there are too many rules to settle this, so it counts as real'];
  return reason ? [`uncertain: ${reason}`] : [];
}

function whereWords({ from, to, ...ports }: Partial<Flows>): string {
  return [
    ...(from ? [`from ${endWords(from, true)}`] : []),
    ...(to ? [`to ${endWords(to, true)}`] : []),
    ...(ports.ports || ports.portNames ? [`on ${portWords(ports)}`] : []),
  ].join(' ');
}

function portWords({ ports, portNames }: Partial<Flows>): string {
  const numbers = ports ? describePorts(ports) : 'all ports';
  if (!portNames) return numbers;
  const named = `the port named ${portNames.join(' and ')}`;
  return numbers === 'all ports' ? named : `${named} (${numbers})`;
}

/** A part of an entry names only what sets it off, so there "any namespace" would say too much. */
function endWords(
  { namespaceSelector, podSelector, nodeSelector, addresses, domainNames }: Ends,
  isPart = false,
): string {
  const home = isPart && isEmptySelector(namespaceSelector) ? '' : ` in ${namespaceWords(namespaceSelector)}`;
  const who = [
    ...(namespaceSelector || podSelector ? [`${labelled('pods', podSelector)}${home}`] : []),
    ...(nodeSelector ? [labelled('nodes', nodeSelector)] : []),
    ...(domainNames ? [domainNames.join(' and ')] : []),
  ].join(' on the host network of ');
  if (!addresses) return who || 'anywhere';
  return who ? `${who} at ${addressWords(addresses)}` : addressWords(addresses);
}

function labelled(things: string, selector: Selector | undefined): string {
  return isEmptySelector(selector) ? `all ${things}` : `${things} with ${describeSelector(selector)}`;
}

function namespaceWords({ matchLabels = {}, matchExpressions = [] }: Selector = {}): string {
  const { [NAME_LABEL]: _name, ...labels } = matchLabels;
  const byLabel = { matchLabels: labels, matchExpressions: matchExpressions.filter(({ key }) => key !== NAME_LABEL) };
  const described = describeSelector(byLabel);
  const names = namespacesNamedIn({ matchLabels, matchExpressions });
  if (names) return `${names.join(', ')}${described && ` (if it has ${described})`}`;
  const others = matchExpressions.flatMap((it) => (it.key === NAME_LABEL && 'values' in it ? it.values : []));
  return `any namespace${described && ` with ${described}`}${others.length > 0 ? ` but ${others.join(', ')}` : ''}`;
}

function addressWords(addresses: readonly string[]): string {
  return addresses.join(', ');
}

/** Such as `a pod with app=web in shop -> 203.0.113.10, TCP 443`. */
export function exampleWords({ from, to, protocol, port, portNames }: Example): string {
  const named = portNames ? `, named ${portNames.join(' and ')}` : '';
  return `${exampleEnd(from)} -> ${exampleEnd(to)}, ${protocol} ${port}${named}`;
}

function exampleEnd({ namespace, labels, nodeLabels, address }: ExampleEnd): string {
  const having = (matchLabels: Labels = {}): string =>
    isEmptySelector({ matchLabels }) ? '' : ` with ${describeSelector({ matchLabels })}`;
  if (namespace !== undefined) return `a pod${having(labels)} in ${namespace}`;
  return nodeLabels ? `a node${having(nodeLabels)}` : address!;
}
