import { explain } from '#engine';
import type { SourceOptions } from '../input/options.ts';
import { readModel } from '../input/state.ts';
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
    : explain(await readModel(options), endpoint, limit);
  print(options.output, explanation, explanationLines);
}
