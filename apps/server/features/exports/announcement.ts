// What a commit and a pull request say. No line starts with a user's text, and that text holds no line break, so it can
// pass neither for a trailer nor for one of GitLab's quick actions, such as /merge.
import type { Impact } from '#contracts';
import type { HandEdit, Merge } from '#domain';
import { counted, cutShort, effectOf, headline, impactMarkdown, impactRows, markdownText, plain } from '#wording';
import { approverWords, breaksMarkdown, leadingBreaks, potentialMarkdown, potentialSections } from '#wording';

export const EXPORT_TRAILER = 'Tierline-Export';

const REPLACES_LOST = 'Undoes the commits of revisions that the database lost in a failover.';
const LISTED_IN_COMMIT = 10;
const LISTED_IN_REQUEST = 100;
const LONGEST_TITLE = 240;
/** A selector or a list of addresses can be of any length. */
const LONGEST_LINE = 500;
/** GitHub refuses a body of more than 65,536 characters. */
const LONGEST_BODY = 60_000;

export interface Announcement {
  readonly cluster: string;
  readonly revision: number;
  /** The value of the trailer. */
  readonly id: string;
  /** With neither this nor `merge`, it only changes what is held back. */
  readonly adoptedBy?: string;
  readonly merge?: Merge;
  readonly impact?: Impact;
  readonly link?: string;
  /** Whether it also brings earlier revisions, which have no commit of their own here. */
  readonly carriesMore: boolean;
  readonly undone: readonly HandEdit[];
  /** Whether the branch holds revisions that the log has lost. */
  readonly replacesLost?: boolean;
  /** The policies that it starts, and stops, leaving out because of their namespace. */
  readonly heldBack: readonly string[];
  readonly restored: readonly string[];
}

export function commitMessage(announcement: Announcement): string {
  const { id, impact, link, carriesMore, undone } = announcement;
  const paragraphs = [
    [subjectOf(announcement)],
    impact ? breakLines(impact) : [],
    [...factsOf(announcement).map(([name, value]) => `${name}: ${value}`), ...(link ? [`Review: ${link}`] : [])],
    carriesMore ? ['Also brings the earlier changes that this branch did not have.'] : [],
    ...(impact ? [impactLines(impact), ...potentialParagraphs(impact)] : []),
    ...holdBackLists(announcement).map(([title, policies]) => [`${title}:`, ...few(policies)]),
    undone.length > 0 ? ['Undoes edits made by hand to:', ...few(undone.map(({ path }) => path))] : [],
    announcement.replacesLost ? [REPLACES_LOST] : [],
    [`${EXPORT_TRAILER}: ${id}`],
  ].filter((lines) => lines.length > 0);
  return `${paragraphs.map((lines) => lines.map(plain).join('\n')).join('\n\n')}\n`;
}

export function returnMessage(cluster: string, revision: number): string {
  return `[${cluster}] Return to revision ${revision}\n\n${REPLACES_LOST}\n`;
}

export function requestText(announcement: Announcement): { title: string; body: string } {
  const { impact, link, carriesMore, undone } = announcement;
  const paths = undone.slice(0, LISTED_IN_COMMIT).map(({ path }) => markdownText(path));
  const head = [
    ...factsOf(announcement).map(([name, value]) => `- **${name}:** ${markdownText(value)}`),
    ...(link ? [`- **Review:** ${link}`] : []),
    ...(carriesMore
      ? ['', '**It also brings earlier changes that the branch does not have. Their impact is not shown here.**']
      : []),
    ...holdBackLists(announcement).flatMap(([title, policies]) => [
      '',
      `${title}:`,
      ...few(policies).map((line) => `- ${markdownText(line.trim())}`),
    ]),
    ...(undone.length > 0 ? ['', `It undoes ${counted(undone.length, 'edit')} made by hand: ${paths.join(', ')}`] : []),
  ];
  const title = Array.from(plain(subjectOf(announcement)))
    .slice(0, LONGEST_TITLE)
    .join('');
  for (let limit = LISTED_IN_REQUEST; ; limit >>= 1) {
    const cut = impact && cutShort(impact, limit);
    const anyPod = cut?.potential ? potentialMarkdown(cut.potential, limit) : [];
    const body = [
      ...(impact ? breaksMarkdown(impact, limit) : []),
      ...head,
      '',
      ...(cut ? impactMarkdown(cut) : []),
      ...anyPod,
    ].join('\n');
    if (body.length <= LONGEST_BODY || limit === 0) return { title, body };
  }
}

function subjectOf({ cluster, merge, adoptedBy }: Announcement): string {
  const unreviewed = adoptedBy ? 'Adopt the policies in force' : 'Follow the namespaces that exist';
  return `[${cluster}] ${merge?.title ?? unreviewed}`;
}

function holdBackLists({ heldBack, restored }: Announcement): [string, readonly string[]][] {
  return Object.entries({
    'Held back, because the namespace does not exist': heldBack,
    'Restored, because the namespace exists': restored,
  }).filter(([, policies]) => policies.length > 0);
}

function factsOf({ revision, adoptedBy, merge }: Announcement): [string, string][] {
  const facts = {
    Change: merge && String(merge.change),
    Revision: String(revision),
    'Adopted by': adoptedBy && `${adoptedBy}, without review`,
    Author: merge?.authors.join(', '),
    'Approved by': merge && approverWords(merge),
    'Emergency declared by': merge?.emergencyBy,
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []));
}

function breakLines(impact: Impact): string[] {
  const { groups, rest } = leadingBreaks(impact, LISTED_IN_COMMIT);
  const lines = groups.flatMap(({ title, causes }) => [
    title,
    ...causes
      .flatMap(({ words, mend }) => [words, ...(mend ? [mend.where, ...mend.lines] : [])])
      .map((line) => `  ${line}`),
  ]);
  return lines.length > 0 ? ['Breaks:', ...[...lines, ...rest].map((line) => `  ${shortened(line)}`)] : [];
}

function impactLines(impact: Impact): string[] {
  const rows = (half: 'opened' | 'closed', sign: string): string[] =>
    few(
      impactRows(impact[half]).map(({ from, to, ports }) => `${sign} ${from} -> ${to}  ${ports}`),
      impact[half].length < impact.total[half],
    );
  return [`${effectOf(impact).replace(/^o/, 'O')}.`, ...rows('opened', '+'), ...rows('closed', '-')];
}

function potentialParagraphs(impact: Impact): string[][] {
  const { potential } = cutShort(impact, LISTED_IN_COMMIT);
  return (potential ? potentialSections(potential, LISTED_IN_COMMIT) : []).map(({ half, title, rows, rest }) => {
    const entries = rows.flatMap((row) => [
      `${half === 'opened' ? '+' : '-'} ${headline(row)}`,
      ...few(row.details).map((detail) => `  ${detail}`),
    ]);
    return [`${title}:`, ...[...entries, ...rest].map((line) => `  ${shortened(line)}`)];
  });
}

function shortened(line: string): string {
  const characters = Array.from(line);
  return characters.length > LONGEST_LINE ? `${characters.slice(0, LONGEST_LINE).join('')}... (cut short)` : line;
}

function few(lines: readonly string[], areMore = false): string[] {
  const more = areMore || lines.length > LISTED_IN_COMMIT ? ['and more'] : [];
  return [...lines.slice(0, LISTED_IN_COMMIT), ...more].map((line) => `  ${line}`);
}
