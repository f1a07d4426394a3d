import { INPUT_LIMITS } from '../limits.ts';
import { InputError } from '../diagnostics.ts';
import { decode, isWhitespace, LINE_FEED, skipByteOrderMark } from './encoding.ts';
import { TOO_DEEP } from './parse.ts';
import { type Document, LONG_DOCUMENT, type Mark, type Piece, withoutRange } from './piece.ts';

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const JSON_START = /^\s*(\[\s*)?\{\s*"/;
const ITEMS_KEY = /"items"\s*:\s*$/;

/**
 * Finds the values of a JSON file, which may hold several as `jq` writes them, and the items of its lists, by their
 * brackets alone. Gives nothing for a file that is not JSON.
 */
export function splitJson(file: string, bytes: Uint8Array): Document[] | undefined {
  if (!JSON_START.test(decode(bytes.subarray(0, 4096)))) return undefined;

  const documents: Document[] = [];
  let start: Mark = { offset: 0, line: 1 };
  /** The opening bracket of the items, the commas between them, and the closing bracket. */
  let separators: Mark[] = [];
  let itemDepth: number | undefined;
  let depth = 0;
  let line = 1;

  for (let offset = 0; offset < bytes.length; offset++) {
    if (depth === 0) offset = skipByteOrderMark(bytes, offset);
    const byte = bytes[offset];
    if (isWhitespace(byte)) {
      if (byte === LINE_FEED) line++;
    } else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
      if (depth === 0) [start, separators] = [{ offset, line }, []];
      if (++depth > INPUT_LIMITS.depth) throw new InputError([{ file, line, ...TOO_DEEP }]);
      if (byte === OPEN_LIST && separators.length === 0 && (depth === 1 || (depth === 2 && isItems(bytes, offset)))) {
        itemDepth = depth;
        separators.push({ offset, line });
      }
    } else if (depth === 0) {
      return undefined;
    } else if (byte === QUOTE) {
      offset = endOfString(bytes, offset);
    } else if (byte === COMMA) {
      if (depth === itemDepth) separators.push({ offset, line });
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
      if (depth === itemDepth) {
        separators.push({ offset, line });
        itemDepth = undefined;
      }
      if (--depth > 0) continue;
      const piece: Piece = { file, bytes: bytes.subarray(start.offset, offset + 1), line: start.line, syntax: 'json' };
      documents.push(withItems(piece, start.offset, separators));
    }
  }
  if (depth === 0) return documents;
  // The YAML parser says more exactly what is wrong, where it can take the file whole.
  if (bytes.length <= INPUT_LIMITS.objectBytes) return undefined;
  const message = 'The JSON ends before all of its brackets are closed.';
  throw new InputError([{ file, line, message, remedy: 'The file may have been cut short: make the dump again.' }]);
}

function withItems(document: Piece, base: number, separators: readonly Mark[]): Document {
  const [first, last] = [separators[0], separators.at(-1)];
  if (!first || !last || document.bytes.length < LONG_DOCUMENT) return document;

  function* items(): Generator<Piece> {
    for (const [i, { offset, line }] of separators.entries()) {
      const next = separators[i + 1];
      if (next) yield { ...document, bytes: document.bytes.subarray(offset + 1 - base, next.offset - base), line };
    }
  }
  const envelope = withoutRange(document, first.offset + 1 - base, last.offset - base);
  return { ...document, list: { envelope, items: items() } };
}

function isItems(bytes: Uint8Array, bracket: number): boolean {
  return ITEMS_KEY.test(decode(bytes.subarray(Math.max(0, bracket - 64), bracket)));
}

/** Stops short of a line end, so that one missing quote does not turn the rest of the file inside out. */
function endOfString(bytes: Uint8Array, opening: number): number {
  let at = opening + 1;
  for (; at < bytes.length && bytes[at] !== QUOTE; at++) {
    if (bytes[at] === LINE_FEED) return at - 1;
    if (bytes[at] === BACKSLASH) at++;
  }
  return at;
}
