import { CORE_SCHEMA } from 'js-yaml';
import { INPUT_LIMITS } from '../limits.ts';
import { type FieldPath, formatPath, InputError } from '../diagnostics.ts';
import { type SourceFile, toUtf8 } from './encoding.ts';
import { lineOf, repeatedKeysOf } from './outline.ts';
import { type Parsed, parsePiece } from './parse.ts';
import type { Piece } from './piece.ts';
import { splitYaml } from './split-yaml.ts';

/** Reads a YAML or JSON file of one document that is no manifest, such as settings, within the same limits. */
export function readDocument(file: SourceFile): { value: unknown; lineOf: (path: FieldPath) => number } {
  const { piece, value, repeatsKeys } = soleDocument(file);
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

/** Empty documents do not count: templates and editors leave a `---` at either end. */
function soleDocument(file: SourceFile): Parsed & { piece: Piece } {
  const whole: Piece = { file: file.name, bytes: toUtf8(file), line: 1, syntax: 'yaml' };
  const budget = { bytes: INPUT_LIMITS.aliasBytes };
  // Not as kubectl reads it, to which `on` and `off` are booleans.
  const parse = (piece: Piece): Parsed & { piece: Piece } => ({ piece, ...parsePiece(piece, budget, CORE_SCHEMA) });
  const pieces = [...splitYaml(file.name, whole.bytes)];
  if (pieces.length < 2) return parse(whole);

  const [first, second] = pieces.map(parse).filter(({ value }) => value !== null && value !== undefined);
  if (!second) return first ?? { piece: whole, value: undefined };
  const message = 'A second document starts here, and this file can have only one.';
  throw new InputError([{ file: file.name, line: second.piece.line, message, remedy: 'Join them into one.' }]);
}
