import { nearestWord } from '../nearest.ts';
import { hasControlCharacter } from '../names.ts';
import { isMapping } from '../plain.ts';
import { type FieldPath, quote, UNRENDERED_TEMPLATE } from '../diagnostics.ts';

/** With a `tolerated` diagnostic, the object still has one meaning. */
export type Severity = 'tolerated' | 'refused';

export interface FieldDiagnostic {
  readonly path: FieldPath;
  readonly message: string;
  readonly remedy: string;
  readonly severity: Severity;
}

/**
 * A value of unknown shape, and the way to it. Reading it as something that it is not records a diagnostic and gives a
 * stand-in, so that one pass finds every diagnostic. Null counts as absent, as it does for the API server.
 */
export class Field {
  private misshapen = false;

  constructor(
    readonly value: unknown,
    private readonly diagnostics: FieldDiagnostic[],
    private readonly parent?: Field,
    private readonly key: string | number = '',
  ) {}

  get present(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get path(): FieldPath {
    return this.parent ? [...this.parent.path, this.key] : [];
  }

  flag(message: string, remedy: string, severity: Severity = 'refused'): void {
    // What is missing from a value of the wrong shape is not worth saying.
    if (this.misshapen || this.parent?.misshapen) return;
    const isTemplate = typeof this.value === 'string' && this.value.includes('{{');
    const diagnostic = isTemplate
      ? { ...UNRENDERED_TEMPLATE, severity: 'refused' as const }
      : { message, remedy, severity };
    this.diagnostics.push({ path: this.path, ...diagnostic });
  }

  required(remedy: string): this {
    if (!this.present) this.reject('This is required, but missing or empty.', remedy);
    return this;
  }

  optional<T>(read: (field: Field) => T): T | undefined {
    return this.present ? read(this) : undefined;
  }

  get(key: string): Field {
    const mapping = this.mapping();
    const child = new Field(
      mapping && Object.hasOwn(mapping, key) ? mapping[key] : undefined,
      this.diagnostics,
      this,
      key,
    );
    child.misshapen = this.misshapen;
    return child;
  }

  keys(): string[] {
    return Object.keys(this.mapping() ?? {});
  }

  /** Flags every key that is neither known nor ignored. `misplaced` explains those that belong somewhere else. */
  only(known: readonly string[], misplaced: Readonly<Record<string, string>> = {}, ignored?: Set<string>): this {
    for (const key of this.keys()) {
      if (known.includes(key) || ignored?.has(key)) continue;
      const near = nearestWord(key, known);
      const guess = near ? `Did you mean ${near}?` : `Check its indentation: the fields here are ${listed(known)}.`;
      const reason = Object.hasOwn(misplaced, key) ? misplaced[key] : undefined;
      this.get(key).flag(`There is no field ${quote(key)} here.`, reason ?? guess);
    }
    return this;
  }

  /** For a mapping that must hold exactly one of some keys: that key. */
  choice<Key extends string>(keys: readonly Key[], misplaced?: Readonly<Record<string, string>>): Key | undefined {
    this.only(keys, misplaced);
    const given = keys.filter((key) => this.get(key).present);
    if (given.length > 1) {
      this.flag(`Only one of ${listed(given)} may be set here.`, 'Keep one; in a list, give each its own dash.');
    } else if (given.length === 0 && this.keys().every((key) => keys.includes(key as Key))) {
      this.flag('This is empty.', `Set one of ${listed(keys, 'or')}. A selector for everything is written {}.`);
    }
    return given[0];
  }

  items(): Field[] {
    if (Array.isArray(this.value)) return this.value.map((item, i) => new Field(item, this.diagnostics, this, i));
    if (this.present) this.mismatch('a list', 'Start each item with a dash.');
    return [];
  }

  /** Like `items`, for a list of bounded length in which a stray dash is a mistake. */
  list<T>(read: (item: Field) => T, { min = 0, max = Infinity } = {}): T[] {
    const items = this.items();
    if (items.length < min) this.flag('This is missing or empty.', 'Give it at least one item.');
    if (items.length > max) this.flag(`This has ${items.length} items, and the limit is ${max}.`, 'Split it up.');
    for (const item of items) if (!item.present) item.reject('This item is empty.', 'Fill it in, or remove its dash.');
    return items.map(read);
  }

  text(): string {
    const { value } = this;
    if (typeof value === 'string') {
      if (hasControlCharacter(value)) this.reject(`${quote(value)} holds a control character.`, 'Remove it.');
      return value;
    }
    if (typeof value === 'boolean') {
      const words = value ? 'yes, y, on or true' : 'no, n, off or false';
      this.reject(`This must be text, but YAML reads an unquoted ${words} as a boolean.`, 'Put it in quotes.');
    } else if (this.present) {
      this.mismatch('text', typeof value === 'number' ? 'Put it in quotes.' : 'Check its indentation.');
    }
    return '';
  }

  boolean(): boolean {
    if (this.present && typeof this.value !== 'boolean') this.mismatch('true or false', 'Write it without quotes.');
    return this.value === true;
  }

  integer(min: number, max: number): number {
    const { value } = this;
    if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return value;
    const isQuoted = typeof value === 'string' && /^\d+$/.test(value);
    const expected = `a whole number from ${min} to ${max}`;
    if (this.present) this.mismatch(expected, isQuoted ? 'Remove the quotes.' : 'Correct it.');
    else this.required(`Give ${expected}.`);
    return min;
  }

  /** Another word is flagged, and comes back as written. */
  word<Word extends string>(words: readonly Word[]): Word {
    if (words.includes(this.value as Word)) return this.value as Word;
    const choices = `Use ${listed(words, 'or')}.`;
    const text = this.required(choices).text();
    const near = nearestWord(text, words);
    this.flag(`${quote(text)} is not allowed here.`, near ? `Did you mean ${near}?` : choices);
    return text as Word;
  }

  private mapping(): Readonly<Record<string, unknown>> | undefined {
    if (isMapping(this.value)) return this.value;
    const remedy = Array.isArray(this.value) ? 'Remove the dash.' : 'Write key: value pairs, or {} for none.';
    if (this.present) this.mismatch('a mapping', remedy);
    return undefined;
  }

  private mismatch(expected: string, remedy: string): void {
    this.reject(`This must be ${expected}, but is ${describe(this.value)}.`, remedy);
  }

  private reject(message: string, remedy: string): void {
    this.flag(message, remedy);
    this.misshapen = true;
  }
}

function listed(words: readonly string[], conjunction = 'and'): string {
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}` : words.join('');
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'string') return `the text ${quote(value)}`;
  if (typeof value === 'number') return `the number ${value}`;
  return typeof value === 'boolean' ? String(value) : 'a mapping';
}
