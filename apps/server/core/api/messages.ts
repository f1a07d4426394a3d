// The bases of what the buses carry: `class Rename extends CommandOf<{ name: string }, Receipt> {}`.
import type { Command, Query } from '@nestjs/cqrs';
import type { RequestContext } from './context.ts';

export const CommandOf = class {
  constructor(context: RequestContext, fields: object) {
    Object.assign(this, fields, { context });
  }
} as new <Fields extends object, Result = void>(
  context: RequestContext,
  fields: Fields,
) => Command<Result> & Readonly<Fields & { context: RequestContext }>;

export const QueryOf = class {
  constructor(fields: object) {
    Object.assign(this, fields);
  }
} as new <Fields extends object, Result>(fields: Fields) => Query<Result> & Readonly<Fields>;
