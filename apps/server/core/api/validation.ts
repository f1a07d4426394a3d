import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { InputProblem } from '#contracts';
import { Refusal } from '#domain';
import type { RouteSpec } from './route.ts';
import { unstorableField } from '../../platform/http/storable.ts';

const MAX_PROBLEMS = 20;
const NO_FIELDS = z.object({});

/** A refusal that points to the places in the input which it is about. */
export class LocatedRefusal extends Refusal {
  constructor(
    { kind, code, message, remedy }: Refusal,
    readonly problems: InputProblem[],
  ) {
    super(kind, code, message, remedy);
  }
}

class InvalidRequest extends LocatedRefusal {
  constructor(part: string, problems: InputProblem[]) {
    const remedy = 'Correct it and try again. Nothing was changed.';
    super(new Refusal('invalid', 'invalid-request', `The request's ${part} is not valid.`, remedy), problems);
  }
}

/** Replaces each part of the request with what its schema makes of it. */
export function validate(request: FastifyRequest, spec: RouteSpec): void {
  const params = parse('path', request.params, spec.params);
  request.params = { ...(request.params as object), ...(params as object) };
  request.query = parse('query', request.query, spec.query);
  // A body whose fields are all optional may be left out.
  request.body = spec.takesFile ? (request.body ?? Buffer.alloc(0)) : parse('body', request.body ?? {}, spec.body);
}

function parse(part: string, value: unknown, schema: z.ZodType = NO_FIELDS): unknown {
  const unstorable = unstorableField(value);
  if (unstorable) throw new InvalidRequest(part, [toProblem(unstorable)]);
  const result = schema.safeParse(value, { error: missingField });
  if (result.success) return result.data;
  throw new InvalidRequest(part, result.error.issues.slice(0, MAX_PROBLEMS).map(toProblem));
}

function missingField({ input }: { input?: unknown }): string | undefined {
  return input === undefined ? 'Is required' : undefined;
}

function toProblem({ path, message }: { path: PropertyKey[]; message: string }): InputProblem {
  return { field: z.core.toDotPath(path) || undefined, message };
}
