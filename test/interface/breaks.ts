// What a later interface takes away from a released one, in words. Additions are no breaks.
import { isDeepStrictEqual } from 'node:util';

const entries = (object): [string, any][] => Object.entries(object ?? {});
const missing = (these: any[] = [], among: any[] = []) => these.filter((it) => !among.includes(it));

export function* commandBreaks(floor, current): Generator<string> {
  for (const [command, inputs] of entries(floor)) {
    if (!current[command]) {
      yield `${command} is gone`;
      continue;
    }
    for (const [name, now] of entries(current[command])) {
      if (now.required && !inputs[name]?.required) yield `${command} ${name} is newly required`;
    }
    for (const [name, old] of entries(inputs)) {
      const [at, now] = [`${command} ${name}`, current[command][name]];
      if (!now) {
        yield `${at} is gone`;
        continue;
      }
      if (now.takes !== old.takes) yield `${at} now takes ${now.takes}`;
      if (old.variadic && !now.variadic) yield `${at} no longer takes several values`;
      if (old.default !== undefined && !isDeepStrictEqual(old.default, now.default)) yield `${at} has another default`;
      if (now.choices && !old.choices) yield `${at} is newly limited to choices`;
      if (now.choices) for (const choice of missing(old.choices, now.choices)) yield `${at} lost ${choice}`;
      for (const other of missing(now.conflicts, old.conflicts)) {
        const flag = `--${other.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
        if (inputs[flag]) yield `${at} newly conflicts with ${flag}`;
      }
    }
  }
}

export function* apiBreaks(floor, current): Generator<string> {
  for (const [name] of entries(floor.components.schemas)) {
    if (!current.components.schemas[name]) yield `the schema ${name} is gone`;
  }
  const [input, answer] = [true, false].map((isInput) => new Schemas(floor, current, isInput));
  for (const [path, methods] of entries(floor.paths)) {
    for (const [method, old] of entries(methods)) {
      const [at, now] = [`${method.toUpperCase()} ${path}`, current.paths[path]?.[method]];
      if (!now) {
        yield `${at} is gone`;
        continue;
      }
      if (now.operationId !== old.operationId) yield `${at} has another operationId`;
      if (old.security.length === 0 && now.security.length > 0) yield `${at} is no longer public`;
      for (const role of missing(old['x-access'].roles, now['x-access'].roles)) yield `${at} is closed to ${role}`;
      yield* input.breaks(parametersOf(old), parametersOf(now), `${at} parameters`);
      if (now.requestBody?.required && !old.requestBody?.required) yield `${at} body is newly required`;
      for (const [type, { schema }] of entries(old.requestBody?.content)) {
        yield* input.breaks(schema, now.requestBody?.content[type]?.schema, `${at} body`);
      }
      for (const [status, { content }] of entries(old.responses)) {
        if (!now.responses[status]) yield `${at} no longer answers ${status}`;
        for (const [type, { schema }] of entries(content)) {
          yield* answer.breaks(schema, now.responses[status]?.content?.[type]?.schema, `${at} ${status}`);
        }
      }
    }
  }
}

function parametersOf({ parameters }) {
  const key = (parameter) => `${parameter.in}.${parameter.name}`;
  return {
    type: 'object',
    properties: Object.fromEntries(parameters.map((it) => [key(it), it.schema])),
    required: parameters.filter(({ required }) => required).map(key),
  };
}

/** The alternatives that a schema allows, each with one type and no reference. */
function variantsOf(schema, document): any[] {
  const { $ref, anyOf, oneOf, ...own } = schema;
  const parts = $ref ? [document.components.schemas[$ref.split('/').at(-1)]] : (anyOf ?? oneOf);
  if (parts) return parts.flatMap((part) => variantsOf({ ...part, ...own }, document));
  return [own.type].flat().map((type) => ({ ...own, type, enum: 'const' in own ? [own.const] : own.enum }));
}

const covers = (wide, narrow) => [undefined, narrow].includes(wide) || (wide === 'number' && narrow === 'integer');

/** An input must accept all that it did. An answer must promise all that it did. */
class Schemas {
  constructor(
    private readonly floor,
    private readonly current,
    private readonly isInput: boolean,
  ) {}

  /** `above` holds the references on the way here, so that a recursive schema ends. */
  *breaks(old, now, at: string, above: string[] = []): Generator<string> {
    if (!now) return yield `${at} is gone`;
    if (above.includes(old.$ref)) return;
    const [olds, nows] = [variantsOf(old, this.floor), variantsOf(now, this.current)];
    const fits = (was, is) => (this.isInput ? covers(is.type, was.type) : covers(was.type, is.type));
    for (const is of this.isInput ? [] : nows) {
      if (!olds.some((was) => fits(was, is))) yield `${at} may now be ${is.type ?? 'anything'}`;
    }
    for (const was of olds) {
      const [closest] = nows
        .filter((is) => fits(was, is))
        .map((is) => [...this.variantBreaks(was, is, at, above.concat(old.$ref ?? []))])
        .sort((a, b) => a.length - b.length);
      yield* closest ?? [`${at} can no longer be ${was.type ?? 'anything'}`];
    }
  }

  private *variantBreaks(old, now, at: string, above: string[]): Generator<string> {
    if (now.enum) for (const value of missing(old.enum, now.enum)) yield `${at} lost ${value}`;
    if (this.isInput) yield* tightenings(old, now, at);
    else {
      if (old.format && old.format !== now.format) yield `${at} has another format`;
      for (const name of missing(old.required, now.required)) {
        if (now.properties?.[name]) yield `${at}.${name} became optional`;
      }
    }
    for (const [name, field] of entries(old.properties)) {
      yield* this.breaks(field, now.properties?.[name], `${at}.${name}`, above);
    }
    for (const key of ['items', 'additionalProperties', 'propertyNames']) {
      if (typeof old[key] === 'object') yield* this.breaks(old[key], now[key] ?? {}, `${at}[]`, above);
    }
  }
}

function* tightenings(old, now, at: string): Generator<string> {
  for (const name of missing(now.required, old.required)) yield `${at}.${name} is newly required`;
  if (old.default !== undefined && !isDeepStrictEqual(old.default, now.default)) yield `${at} has another default`;
  if (now.enum && !old.enum) yield `${at} is newly limited to choices`;
  if (now.additionalProperties === false && old.additionalProperties !== false) yield `${at} refuses unknown fields`;
  for (const [key, limit] of entries(now)) {
    const isTighter =
      (/^(min|exclusiveMin)/.test(key) && limit > (old[key] ?? -Infinity)) ||
      (/^(max|exclusiveMax)/.test(key) && limit < (old[key] ?? Infinity)) ||
      (key === 'pattern' && !onlyAllowsMore(old.pattern, limit)) ||
      (key === 'format' && limit !== old.format);
    if (isTighter) yield `${at} has a stricter ${key}`;
  }
}

/** Whether a pattern is the old one, with signs added at the ends of its classes. */
function onlyAllowsMore(old: string | undefined, now: string): boolean {
  const [was, is] = [old ?? '', now].map((pattern) => pattern.split(/\[([^\]^]+)\]/));
  const isKept = (part, i) =>
    i % 2 === 1 ? is[i].startsWith(part) && !is[i].includes('-', part.length) : is[i] === part;
  return was.length === is.length && was.every(isKept);
}
