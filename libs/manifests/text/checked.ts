import type { z } from 'zod';
import { type Diagnostic, type FieldPath, formatPath, InputError } from '../diagnostics.ts';
import { readDocument } from './document.ts';
import type { SourceFile } from './encoding.ts';

const PROBLEMS_SHOWN = 20;

export interface CheckedDocument<Value> {
  readonly value: Value;
  /** For a fault that only shows later. */
  readonly placeOf: (path: FieldPath) => Pick<Diagnostic, 'file' | 'line' | 'field'>;
}

/** Reads a file of one document against a schema. Each fault is named by its line and field, with `remedy`. */
export function readChecked<Value>(file: SourceFile, schema: z.ZodType<Value>, remedy: string): CheckedDocument<Value> {
  const { value, lineOf } = readDocument(file);
  const placeOf: CheckedDocument<Value>['placeOf'] = (path) => ({
    file: file.name,
    line: lineOf(path),
    field: formatPath(path),
  });
  const parsed = schema.safeParse(value ?? {}, {
    error: ({ input }) => (input === undefined ? 'Is required' : undefined),
  });
  if (parsed.success) return { value: parsed.data, placeOf };

  const problems = parsed.error.issues.flatMap((issue) => {
    const at = issue.path.map((step) => (typeof step === 'number' ? step : String(step)));
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => ({ at: [...at, key], message: 'There is no such field' }));
    return { at, message: (issue.code === 'invalid_key' ? issue.issues[0]! : issue).message };
  });
  throw new InputError(
    problems.slice(0, PROBLEMS_SHOWN).map(({ at, message }) => ({ ...placeOf(at), message: `${message}.`, remedy })),
  );
}
