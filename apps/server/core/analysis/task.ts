import { Refusal } from '#domain';
import type { Models } from './pool/models.ts';

/** Work for an analysis thread. Its input and output are copied between threads, so they must be plain data. */
export interface Task<Input, Output> {
  readonly module: string;
  run(input: Input, models: Models): Output | Promise<Output>;
}

/**
 * Makes the default export of a `*.task.ts` file; pass `import.meta.url`. Nothing else has to know of it: a thread
 * imports the file when it is first asked to run it. Keep Nest and Prisma out of that file's imports.
 */
export function defineTask<Input, Output>(module: string, run: Task<Input, Output>['run']): Task<Input, Output> {
  return { module, run };
}

/** The task itself threw, ran out of memory or ran out of time, so running it again would not help. */
export class AnalysisFailed extends Error {
  override readonly name = 'AnalysisFailed';
}

const BUDGETS = {
  time: { unit: 's', setting: 'TIERLINE_ANALYSIS_SECONDS' },
  memory: { unit: 'MB', setting: 'TIERLINE_ANALYSIS_HEAP_MB' },
};

/** Unlike another failure's, its message holds nothing of the cluster, so a caller is given it as a refusal. */
export class OverBudget extends AnalysisFailed {
  constructor(budget: keyof typeof BUDGETS, limit: number) {
    const { unit, setting } = BUDGETS[budget];
    const happened = `The analysis ran out of ${budget}: its budget is ${limit} ${unit}.`;
    const remedy = `Ask about less at a time, or have an admin raise ${setting}.`;
    super(happened, { cause: new Refusal('too-large', 'over-budget', happened, remedy) });
  }
}
