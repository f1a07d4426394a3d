// The plain block YAML that kubectl, Helm and Kustomize write, read several times faster than a full parser can. It
// only follows indentation and takes one-line scalars. Any other value goes to js-yaml by itself, and any doubt gives
// up on the whole document, so that every error and every rare form is js-yaml's to judge.
// It is worth keeping only while it halves a whole command's time: see docs/performance.md.
import { load, YAMLException } from 'js-yaml';
import { KUBECTL_SCHEMA } from './schema.ts';

const UNUSUAL_CHARACTER = /[^\n\x20-\x7e\xa1-\u2027\u202a-\ud7ff]/;
const KEY = /(?:[\w./][!-~]{0,500}|"[^"\\\n]{0,500}"|'[^'\n]{0,500}'):(?=[ \n])/y;
const PLAIN_LINE = /[\w./](?:[^\n:#]|:(?![ \n]))*(?<! )\n/y;
const QUOTED_LINE = /(?:"[^"\\\n]*"|'[^'\n]*')\n/y;
const LONGEST_LINE = 4096;
const MAX_DEPTH = 50;
const END = -1;
const [LINE_FEED, SPACE, HASH, DASH] = [0x0a, 0x20, 0x23, 0x2d];
const GIVE_UP = new Error('Not plain block YAML');

/** The same value as js-yaml would give, or nothing. */
export function parseBlockYaml(source: string): object | undefined {
  const text = source.includes('\r') ? source.replaceAll('\r\n', '\n') : source;
  if (UNUSUAL_CHARACTER.test(text)) return undefined;
  try {
    return new BlockReader(text.endsWith('\n') ? text : `${text}\n`).document();
  } catch (error) {
    if (error === GIVE_UP || error instanceof YAMLException) return undefined;
    throw error;
  }
}

class BlockReader {
  /** Always at the start of a token, in `column`. */
  private at = 0;
  private column = 0;

  constructor(private readonly text: string) {}

  document(): object {
    this.toContent(0);
    if (this.column === 0 && this.text.startsWith('---\n', this.at)) this.toContent(this.at + 4);
    const value = this.collection(0);
    if (this.column !== END) throw GIVE_UP;
    return value;
  }

  private collection(depth: number): object {
    if (depth > MAX_DEPTH) throw GIVE_UP;
    return this.atDash() ? this.sequence(depth + 1) : this.mapping(depth + 1);
  }

  private sequence(depth: number): unknown[] {
    const { column } = this;
    const items: unknown[] = [];
    while (this.column === column && this.atDash()) {
      const start = this.at;
      this.at = this.afterSpaces(start + 1);
      this.column += this.at - start;
      items.push(this.atDash() || this.endOf(KEY) !== END ? this.collection(depth) : this.scalar(start, column));
    }
    if (this.column > column) throw GIVE_UP;
    return items;
  }

  private mapping(depth: number): object {
    const { text, column } = this;
    const mapping: Record<string, unknown> = {};
    do {
      const start = this.at;
      const end = this.endOf(KEY);
      if (end === END) throw GIVE_UP;
      const isQuoted = text[start] === '"' || text[start] === "'";
      const key = isQuoted ? text.slice(start + 1, end - 2) : String(resolve(text.slice(start, end - 1)));
      // A repeated key, or one such as __proto__.
      if (key in mapping) throw GIVE_UP;

      this.at = this.afterSpaces(end);
      if (text.charCodeAt(this.at) === LINE_FEED) {
        this.toContent(this.at + 1);
        const isNested = this.column > column || (this.column === column && this.atDash());
        mapping[key] = isNested ? this.collection(depth) : null;
      } else {
        mapping[key] = this.scalar(start, column);
      }
    } while (this.column === column);
    if (this.column > column) throw GIVE_UP;
    return mapping;
  }

  /** The value of the entry that begins at `start`, in `column`. */
  private scalar(start: number, column: number): unknown {
    const { text, at } = this;
    const end = text.indexOf('\n', at);
    let value: unknown;
    if (end - at > LONGEST_LINE) value = undefined;
    else if (this.endOf(PLAIN_LINE) !== END) value = resolve(text.slice(at, end));
    else if (this.endOf(QUOTED_LINE) !== END) value = text.slice(at + 1, end - 1);
    else if (text.startsWith('{}\n', at)) value = {};
    else if (text.startsWith('[]\n', at)) value = [];
    this.toContent(end + 1);
    return value !== undefined && this.column <= column ? value : this.parseEntry(start, column);
  }

  private parseEntry(start: number, column: number): unknown {
    const { text } = this;
    let end = text.indexOf('\n', start) + 1;
    while (end < text.length) {
      const content = this.afterSpaces(end);
      if (content - end <= column && text.charCodeAt(content) !== LINE_FEED) break;
      end = text.indexOf('\n', content) + 1;
    }
    const entry = ' '.repeat(column) + text.slice(start, end);
    const parsed = load(entry, { schema: KUBECTL_SCHEMA, maxAliases: 0, maxDepth: MAX_DEPTH });
    const values: unknown[] = typeof parsed === 'object' && parsed ? Object.values(parsed) : [];
    if (values.length !== 1) throw GIVE_UP;
    this.toContent(end);
    return values[0];
  }

  /** From the start of a line, past blank lines and comments. */
  private toContent(from: number): void {
    const { text } = this;
    for (let line = from; line < text.length; line = text.indexOf('\n', this.at) + 1) {
      this.at = this.afterSpaces(line);
      this.column = this.at - line;
      const code = text.charCodeAt(this.at);
      if (code !== LINE_FEED && code !== HASH) return;
    }
    this.at = text.length;
    this.column = END;
  }

  private afterSpaces(from: number): number {
    let at = from;
    while (this.text.charCodeAt(at) === SPACE) at++;
    return at;
  }

  private atDash(): boolean {
    if (this.text.charCodeAt(this.at) !== DASH) return false;
    const next = this.text.charCodeAt(this.at + 1);
    return next === SPACE || next === LINE_FEED;
  }

  private endOf(pattern: RegExp): number {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? pattern.lastIndex : END;
  }
}

function resolve(plain: string): unknown {
  return KUBECTL_SCHEMA.resolveImplicitScalarTag(plain).value;
}
