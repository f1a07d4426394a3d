import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { formatSize, INPUT_LIMITS } from '../limits.ts';
import { InputError } from '../diagnostics.ts';

export interface SourceFile {
  readonly name: string;
  readonly content: string | Uint8Array;
}

export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;

const UTF16_LIMIT = 1000 * 2 ** 20;

/** The Encoding Standard's "decode": UTF-8, unless a byte order mark says UTF-16. The mark is dropped. */
export const decode: (bytes: Uint8Array) => string = legacyHookDecode;

/** UTF-8 stays in bytes, and is decoded a piece at a time: a large dump is longer than the longest string. */
export function toUtf8({ name: file, content }: SourceFile): Uint8Array {
  const refusal = (message: string, remedy: string, line?: number): InputError =>
    new InputError([{ file, line, message, remedy }]);
  const isUtf16 = typeof content !== 'string' && getBOMEncoding(content)?.startsWith('utf-16');
  const limit = isUtf16 ? UTF16_LIMIT : INPUT_LIMITS.fileBytes;
  if (content.length > limit) {
    const message = `The file is larger than the limit of ${formatSize(limit)}${isUtf16 ? ' for UTF-16' : ''}.`;
    throw refusal(message, 'Split it into several files, by namespace for example.');
  }
  const text = isUtf16 ? decode(content) : content;
  const bytes = typeof text === 'string' ? new TextEncoder().encode(text) : text;
  if (bytes.subarray(0, 1024).includes(0)) {
    const message = 'The file has zero bytes: it is binary, UTF-32, or UTF-16 without a byte order mark.';
    throw refusal(message, 'Save it as UTF-8, or unpack it if it is an archive.');
  }
  if (!isUtf8(bytes)) throw refusal('This line is not valid UTF-8.', 'Save the file as UTF-8.', invalidLine(bytes));
  if (!bytes.includes(LINE_FEED) && bytes.subarray(0, -1).includes(CARRIAGE_RETURN)) {
    throw refusal('The lines of the file end in a carriage return alone.', 'Save it with LF or CRLF line ends.');
  }
  return bytes;
}

/** A whole file as the reader sees it, for one that is known to be small. */
export function textOf(file: SourceFile): string {
  return decode(toUtf8(file));
}

/** YAML allows a mark before each document. */
export function skipByteOrderMark(bytes: Uint8Array, at: number): number {
  return bytes[at] === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf ? at + 3 : at;
}

export function isWhitespace(byte: number | undefined): boolean {
  return byte === 0x20 || byte === LINE_FEED || byte === CARRIAGE_RETURN || byte === 0x09 || byte === undefined;
}

function invalidLine(bytes: Uint8Array): number {
  for (let line = 1, start = 0; ; line++) {
    const end = bytes.indexOf(LINE_FEED, start);
    if (end < 0 || !isUtf8(bytes.subarray(start, end))) return line;
    start = end + 1;
  }
}
