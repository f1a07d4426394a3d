import { explain } from '#analysis';
import type { SourceOptions } from '../input/options.ts';
import { readState, warnOfCaveats } from '../input/state.ts';
import { explanationLines } from '../render/explanation.ts';
import { print } from '../terminal/output.ts';
import { MOST_LISTED, Remote } from './remote.ts';

export interface ExplainOptions extends SourceOptions {
  readonly limit?: number;
}

const READABLE_LIMIT = 50;

export async function runExplain(endpoint: string, options: ExplainOptions): Promise<void> {
  const limit = options.limit ?? (options.output === 'json' ? Infinity : READABLE_LIMIT);
  const remote = await Remote.of(options);
  const explanation = remote
    ? await remote.get('/explanation', { endpoint, limit: Math.min(limit, MOST_LISTED) })
    : explain(await readState(options), endpoint, limit);
  warnOfCaveats(explanation.caveats);
  print(options.output, explanation, explanationLines);
}
