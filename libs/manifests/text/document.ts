import { CORE_SCHEMA } from 'js-yaml';
import { INPUT_LIMITS } from '../limits.ts';
import { type FieldPath, formatPath, InputError } from '../diagnostics.ts';
import { type SourceFile, toUtf8 } from './encoding.ts';
import { lineOf, repeatedKeysOf } from './outline.ts';
import { parsePiece } from './parse.ts';
import type { Piece } from './piece.ts';

/** Reads a YAML or JSON file of one document that is no manifest, such as settings, within the same limits. */
export function readDocument(file: SourceFile): { value: unknown; lineOf: (path: FieldPath) => number } {
  const piece: Piece = { file: file.name, bytes: toUtf8(file), line: 1, syntax: 'yaml' };
  // Not as kubectl reads it, to which `on` and `off` are booleans.
  const { value, repeatsKeys } = parsePiece(piece, { bytes: INPUT_LIMITS.aliasBytes }, CORE_SCHEMA);
  if (repeatsKeys) {
    throw new InputError(
      repeatedKeysOf(piece).map((path) => ({
        file: file.name,
        line: lineOf(piece, path),
        field: formatPath(path),
        message: 'This key is given twice.',
        remedy: 'Keep one.',
      })),
    );
  }
  return { value, lineOf: (path) => lineOf(piece, path) };
}
