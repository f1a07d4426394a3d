import type {
  Change,
  ChangePromotion,
  Connection,
  Effects,
  PolicyDifference,
  Promotion,
  PromotionStep,
} from '#contracts';
import {
  COMPARISON_NOTES,
  comparisonTitles,
  minuteWords,
  ownerWords,
  portWords,
  sourceWarning,
  variantWords,
} from '#wording';
import { indented, plain, styled, table } from '../terminal/text.ts';
import { entryLines } from './change-versions.ts';
import { section } from './review.ts';

const LISTED = 20;

export function promotionTable(promotions: readonly Promotion[]): string[] {
  if (promotions.length === 0) return ['No promotions.'];
  const stepWords = ({ cluster, change, state }: PromotionStep): string =>
    `${cluster}${change ? ` #${change}` : ''} ${state}`;
  const rows = promotions.map(({ change, status, steps, title }) => [
    String(change),
    status,
    steps.map(stepWords).join(' > '),
    title,
  ]);
  return table(rows, ['ID', 'STATUS', 'CLUSTERS', 'TITLE']);
}

export function promotionLines(id: number, { promotion, targets }: ChangePromotion): string[] {
  if (!promotion) {
    const hint = targets.length > 0 ? ` Promote it with \`tierline change promote ${id} --to ${targets[0]}\`.` : '';
    return [`Change ${id} has gone to no other cluster.${hint}`];
  }
  const { change, title, status, detail, steps, actions } = promotion;
  const noteOf = (step: PromotionStep): string => (step.detail && !detail?.includes(step.detail) ? step.detail : '');
  const rows = steps.map((step) => [
    step.cluster,
    step.change,
    step.state,
    step.soaksUntil ? `until ${minuteWords(step.soaksUntil)} UTC` : noteOf(step),
  ]);
  const commands = actions.map((action) => `To ${action} it: tierline promotion ${action} ${id}`);
  return [
    `${styled('bold', `Change ${change}: ${plain(title)}`)}${status ? `  [${status}]` : ''}`,
    ...indented(table(rows, ['CLUSTER', 'CHANGE', 'STATE', ''])),
    ...(detail || commands.length > 0 ? [''] : []),
    ...(detail ? [plain(detail)] : []),
    ...commands,
  ];
}

export function differenceTable(differences: readonly PolicyDifference[]): string[] {
  const [first] = differences;
  if (!first) return ['No policy differs.'];
  const rows = differences.map(({ policy, clusters }) => [
    policy,
    ...clusters.map(({ variant, owner }) => `${variantWords(variant)}${owner ? ` (${ownerWords(owner)})` : ''}`),
  ]);
  return table(rows, ['POLICY', ...first.clusters.map(({ cluster }) => cluster)]);
}

/** How a promoted change differs from the one that it carries. */
export function sourceLines({ status }: Change, source: NonNullable<ChangePromotion['source']>): string[] {
  const { cluster, comparison } = source;
  const warning = status !== 'merged' && sourceWarning(source);
  const lead = warning ? ['', styled('yellow', plain(warning))] : [];
  if (!comparison) return lead;
  const titles = comparisonTitles(cluster);
  const sides = (['here', 'there'] as const).flatMap((side) => section(titles[side], effectLines(comparison[side])));
  const notes = (['byNamespace', 'incomplete'] as const).flatMap((it) => (comparison[it] ? COMPARISON_NOTES[it] : []));
  const same =
    notes.length > 0 ? `No difference from ${cluster} was found.` : `It does the same here as in ${cluster}.`;
  return [...lead, ...(sides.length > 0 ? sides : ['', same]), ...notes];
}

function effectLines({ opened, closed, potential, findings, breaks }: Effects): string[] {
  const flow = (verb: string) => (it: Connection) => plain(`${verb} ${it.from} -> ${it.to}  ${portWords(it)}`);
  return [
    findings.map(({ severity, rule, message }) => plain(`${severity} ${rule}: ${message}`)),
    breaks.map(({ from, to, protocol, port }) => plain(`Breaks ${from} -> ${to}  ${protocol} ${port}`)),
    opened.map(flow('Opens')),
    closed.map(flow('Closes')),
    ...(['opened', 'closed'] as const).map((half) => {
      const lines = entryLines(potential, half);
      return lines.length > 0 ? [`For any pod, ${half === 'opened' ? 'opens' : 'closes'}:`, ...indented(lines)] : [];
    }),
  ].flatMap((lines) =>
    lines.length > LISTED
      ? [...lines.slice(0, LISTED), `... and ${lines.length - LISTED} more; -o json has all`]
      : lines,
  );
}
