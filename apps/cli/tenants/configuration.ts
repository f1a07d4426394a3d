import { readOneFile } from '#analysis';
import type { ConfigurationEffects, ConfigurationPlan, ConfigurationStep } from '#contracts';
import { textOf } from '#manifests';
import { effectLists, fieldInWords, stepCounts, subjectInWords } from '#wording';
import { connect } from '../client/index.ts';
import type { Output } from '../terminal/options.ts';
import { print } from '../terminal/output.ts';
import { indented, plain, styled } from '../terminal/text.ts';

interface ApplyOptions extends Output {
  readonly file: string;
  readonly dryRun?: boolean;
  readonly prune?: boolean;
  readonly digest?: string;
}

/** Of each list of gains. Every loss is named. */
const SHOWN = 10;
const SIGNS = { add: ['green', '+'], change: ['yellow', '~'], remove: ['red', '-'] } as const;

export async function apply({ file: path, dryRun, prune, digest, output }: ApplyOptions): Promise<void> {
  const source = await readOneFile(path);
  const body = { file: { name: source.name, content: textOf(source) }, dryRun, prune, digest };
  print(output, await (await connect()).post('/configuration', { body }), (plan) =>
    [plan.steps.flatMap(stepLines), ...plan.effects.map(effectLines), keptLines(plan), closingLines(plan)]
      .filter((block) => block.length > 0)
      .flatMap((block, i) => (i === 0 ? block : ['', ...block])),
  );
}

export async function exportFile({ cluster, output }: Output & { cluster?: string }): Promise<void> {
  const exported = await (await connect()).get('/configuration', { query: { cluster } });
  print(output, exported, ({ content }) => content.trimEnd().split('\n'));
}

function stepLines(step: ConfigurationStep): string[] {
  const [colour, sign] = SIGNS[step.action];
  const fields = step.fields.map((field) => plain(fieldInWords(step, field)));
  return [styled(colour, `${sign} ${subjectInWords(step)}`), ...indented(indented(fields))];
}

function effectLines(effects: ConfigurationEffects): string[] {
  const lists = effectLists(effects).flatMap(({ title, items, isLoss }) => {
    const shown = isLoss ? items : items.slice(0, SHOWN);
    const rest = items.length > shown.length ? [`and ${items.length - shown.length} more, which -o json lists`] : [];
    return [isLoss ? styled('red', `${title}:`) : `${title}:`, ...indented([...shown.map(plain), ...rest])];
  });
  return [styled('bold', `In ${effects.cluster}:`), ...indented(lists)];
}

function keptLines({ kept }: ConfigurationPlan): string[] {
  return kept.length > 0
    ? ['Not in the file, and kept unless you give --prune:', ...indented(kept.map(subjectInWords))]
    : [];
}

function closingLines({ applied, steps, effects, digest }: ConfigurationPlan): string[] {
  if (steps.length + effects.length === 0) return ['Nothing to change.'];
  if (applied) return [`Applied: ${stepCounts(steps, applied)}.`];
  return [
    `${stepCounts(steps, applied)}. Nothing was changed.`,
    `To apply just this, replace --dry-run by --digest ${digest}`,
  ];
}
