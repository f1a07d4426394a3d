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
