// Lines are wanted for few objects, so none are kept while reading: a piece is parsed again when one is asked for.
import { EVENT_ID, getScalarValue, parseEvents, YAMLException } from 'js-yaml';
import { INPUT_LIMITS } from '../limits.ts';
import type { FieldPath } from '../diagnostics.ts';
import { decode } from './encoding.ts';
import type { Piece } from './piece.ts';

interface Entry {
  line: number;
  children?: Map<string | number, Entry>;
}

interface Outline {
  readonly root: Entry;
  readonly repeatedKeys: readonly FieldPath[];
}

interface OpenCollection {
  readonly children: Map<string | number, Entry>;
  readonly path: FieldPath;
  readonly isMapping: boolean;
  /** In a mapping, the key whose value comes next. */
  key?: { readonly name: string; readonly line: number };
}

const outlines = new WeakMap<Piece, Outline>();

/** The line of a field, or of the nearest part of the way to it that is written. */
export function lineOf(piece: Piece, path: FieldPath): number {
  let outline = outlines.get(piece);
  if (!outline) outlines.set(piece, (outline = outlineOf(piece)));
  let entry = outline.root;
  for (const step of path) {
    const child = entry.children?.get(step);
    if (!child) break;
    entry = child;
  }
  return entry.line;
}

export function repeatedKeysOf(piece: Piece): readonly FieldPath[] {
  return outlineOf(piece).repeatedKeys;
}

function outlineOf(piece: Piece): Outline {
  const text = decode(piece.bytes);
  try {
    return buildOutline(text, piece.line);
  } catch (error) {
    // A little JSON is not YAML, such as a key of over 1,024 characters. Its fields get the piece's own line.
    if (error instanceof YAMLException) return { root: { line: piece.line }, repeatedKeys: [] };
    throw error;
  }
}

function buildOutline(text: string, firstLine: number): Outline {
  const repeatedKeys: FieldPath[] = [];
  const open: OpenCollection[] = [];
  let root: Entry = { line: firstLine };
  let line = firstLine;
  let counted = 0;

  for (const event of parseEvents(text, { maxDepth: INPUT_LIMITS.depth })) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      open.pop();
      continue;
    }
    let offset = event.anchorStart;
    if (event.type !== EVENT_ID.ALIAS) offset = event.type === EVENT_ID.SCALAR ? event.valueStart : event.start;
    for (; counted < offset; counted++) if (text[counted] === '\n') line++;

    const parent = open.at(-1);
    if (parent?.isMapping && !parent.key) {
      parent.key = { name: event.type === EVENT_ID.SCALAR ? getScalarValue(text, event) : `*${offset}`, line };
      continue;
    }
    const entry: Entry = { line: parent?.key?.line ?? line };
    let path: FieldPath = [];
    if (parent) {
      const step = parent.key?.name ?? parent.children.size;
      path = [...parent.path, step];
      if (parent.children.has(step) && step !== '<<') repeatedKeys.push(path);
      parent.children.set(step, entry);
      parent.key = undefined;
    } else {
      root = entry;
    }
    if (event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE) {
      entry.children = new Map();
      open.push({ children: entry.children, path, isMapping: event.type === EVENT_ID.MAPPING });
    }
  }
  return { root, repeatedKeys };
}
