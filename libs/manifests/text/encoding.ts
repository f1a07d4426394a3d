import { formatSize, INPUT_LIMITS } from '../limits.ts';
import type { SourceFile } from '../manifests.ts';
import { InputError } from '../diagnostics.ts';

export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;

const BYTE_ORDER_MARK = /^\uFEFF+/gm;
const UTF16_LIMIT = 1000 * 2 ** 20;
const decoder = new TextDecoder();

/** A file stays in bytes, and is decoded a piece at a time: a large dump is longer than the longest string. */
export function toUtf8({ name, content }: SourceFile): Uint8Array {
  const encoding = typeof content === 'string' ? undefined : utf16Encoding(content);
  const limit = encoding ? UTF16_LIMIT : INPUT_LIMITS.fileBytes;
  if (content.length > limit) {
    const message = `The file is larger than the limit of ${formatSize(limit)}${encoding ? ' for UTF-16' : ''}.`;
    throw new InputError([{ file: name, message, remedy: 'Split it into several files, by namespace for example.' }]);
  }
  const text = typeof content !== 'string' && encoding ? new TextDecoder(encoding).decode(content) : content;
  const bytes = typeof text === 'string' ? new TextEncoder().encode(text) : text;
  if (bytes.subarray(0, 1024).includes(0)) {
    const message = 'The file is binary, or in an encoding other than UTF-8 and UTF-16.';
    throw new InputError([{ file: name, message, remedy: 'Give YAML or JSON text, and unpack an archive first.' }]);
  }
  return bytes.includes(LINE_FEED) ? bytes : bytes.map((byte) => (byte === CARRIAGE_RETURN ? LINE_FEED : byte));
}

/** A whole file as the reader sees it, for one that is known to be small. */
export function textOf(file: SourceFile): string {
  return decode(toUtf8(file));
}

/** Files joined with `cat` carry byte order marks in the middle, too. */
export function decode(bytes: Uint8Array): string {
  const text = decoder.decode(bytes);
  return text.includes('\uFEFF') ? text.replace(BYTE_ORDER_MARK, '') : text;
}

export function skipByteOrderMark(bytes: Uint8Array, at: number): number {
  return bytes[at] === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf ? at + 3 : at;
}

export function isWhitespace(byte: number | undefined): boolean {
  return byte === 0x20 || byte === LINE_FEED || byte === CARRIAGE_RETURN || byte === 0x09 || byte === undefined;
}

/** By its byte order mark, or by the zero bytes of its first characters, which in a manifest are ASCII. */
function utf16Encoding([a, b, c, d]: Uint8Array): string | undefined {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le';
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return 'utf-16be';
  return undefined;
}
