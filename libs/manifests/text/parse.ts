import { constructFromEvents, parseEvents, YAMLException } from 'js-yaml';
import { formatSize, INPUT_LIMITS } from '../limits.ts';
import { type Diagnostic, InputError, UNRENDERED_TEMPLATE } from '../diagnostics.ts';
import { aliasExpansion } from './aliases.ts';
import { parseBlockYaml } from './block-yaml.ts';
import { decode } from './encoding.ts';
import type { Piece } from './piece.ts';
import { KUBECTL_SCHEMA } from './schema.ts';

export interface Parsed {
  readonly value: unknown;
  /** A mapping in it has some key twice, and the last value stands. Not known for JSON. */
  readonly repeatsKeys?: true;
}

/** Shared by all the pieces of one input, so that many small expansions cannot add up to a large one. */
export interface AliasBudget {
  bytes: number;
}

export const TOO_DEEP = {
  message: `Values are nested deeper than the limit of ${INPUT_LIMITS.depth} levels.`,
  remedy: 'No Kubernetes object is this deep: check that this is the right file.',
} as const;

// Not `{{ $labels.pod }}` in an alert's text: what Helm leaves stands where YAML expects a key or a value.
const TEMPLATE_ACTION = /^[ \t]*(?:- +)?(?:[\w./"-]+: +)?\{\{/m;

/** What commonly lies behind a syntax error, where the parser's own words would not say. */
const USUAL_CAUSES = [
  {
    pattern: /^<{7} /m,
    message: 'The file holds an unresolved merge conflict.',
    remedy: 'Resolve it, and remove the markers.',
  },
  { pattern: /^```/m, message: 'This is a Markdown code fence.', remedy: 'Remove it, and the one that closes it.' },
  {
    pattern: /^ *\u00a0|[:-]\u00a0/m,
    message: 'This line has a no-break space, as text copied from a web page often does.',
    remedy: 'Replace it with a plain space.',
  },
  { pattern: /^ *\/[/*]/m, message: 'Neither JSON nor YAML has comments of this form.', remedy: 'Remove the comment.' },
];

export function parsePiece(piece: Piece, budget: AliasBudget, schema = KUBECTL_SCHEMA): Parsed {
  const { file, line, bytes } = piece;
  if (bytes.length > INPUT_LIMITS.objectBytes) {
    const message = `The object that starts here is larger than the limit of ${formatSize(INPUT_LIMITS.objectBytes)}.`;
    const remedy = 'Give a dump as separate documents, or as a list in the form that kubectl writes.';
    throw new InputError([{ file, line, message, remedy }]);
  }
  const text = decode(bytes);
  // YAML would take it for a part of the key, and so an object for something unrelated.
  const mark = text.includes('\uFEFF') ? text.split('\n').findIndex((it) => /^\uFEFF(?!---)/.test(it)) : -1;
  if (mark >= 0) {
    const message = 'A byte order mark stands inside this document, as when files are joined.';
    throw new InputError([{ file, line: line + mark, message, remedy: 'Remove it, or give the files one by one.' }]);
  }
  if (piece.syntax === 'json') {
    try {
      return { value: JSON.parse(text) };
    } catch {
      // It may yet be YAML in flow style. If not, the YAML parser names the line, which JSON.parse does not.
    }
  }
  const value = schema === KUBECTL_SCHEMA && parseBlockYaml(text);
  if (value) return { value };
  try {
    return parseYaml(piece, text, budget, schema);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new InputError([syntaxDiagnostic(piece, text, error)]);
  }
}

function parseYaml({ file, line }: Piece, text: string, budget: AliasBudget, schema: typeof KUBECTL_SCHEMA): Parsed {
  const events = parseEvents(text, { maxDepth: INPUT_LIMITS.depth });
  if (text.includes('*')) budget.bytes -= aliasExpansion(events, text);
  if (budget.bytes < 0) {
    const message = `YAML aliases expand past the limit of ${formatSize(INPUT_LIMITS.aliasBytes)}, or without end.`;
    throw new InputError([{ file, line, message, remedy: 'Write the repeated values out, or nest fewer aliases.' }]);
  }
  const construct = (lastKeyWins: boolean): unknown => {
    const options = { source: text, schema, json: lastKeyWins, maxAliases: -1, maxTotalMergeKeys: -1 };
    const [value, ...others] = constructFromEvents(events, options);
    if (others.length > 0) throw new YAMLException('a document marker follows a line end of another kind');
    return value;
  };
  try {
    return { value: construct(false) };
  } catch (error) {
    if (!(error instanceof YAMLException && error.reason.includes('duplicated mapping key'))) throw error;
    return { value: construct(true), repeatsKeys: true };
  }
}

function syntaxDiagnostic({ file, line: firstLine, syntax }: Piece, text: string, error: YAMLException): Diagnostic {
  const lineAt = (offset: number): number => firstLine + text.slice(0, offset).split('\n').length - 1;
  const line = firstLine + (error.mark?.line ?? 0);
  if (error.reason.includes('maxDepth')) return { file, line, ...TOO_DEEP };

  for (const { pattern, message, remedy } of USUAL_CAUSES) {
    const found = pattern.exec(text);
    if (found && lineAt(found.index) <= line) return { file, line: lineAt(found.index), message, remedy };
  }
  const action = TEMPLATE_ACTION.exec(text);
  // `{{ a }}` is good syntax for a mapping whose key is a mapping, and that error comes without a line.
  if (action && (lineAt(action.index) <= line || error.reason.includes('complex keys'))) {
    return { file, line: lineAt(action.index), ...UNRENDERED_TEMPLATE };
  }

  const language = syntax === 'json' || /^\s*(\[\s*)?\{\s*"/.test(text) ? 'JSON' : 'YAML';
  const reason = error.reason.slice(0, 200).replace(/\p{C}/gu, '?');
  const remedy = /^ *\t/.test(text.split('\n')[line - firstLine] ?? '')
    ? 'Indent with spaces, not tabs.'
    : 'Check the indentation, quotes and brackets on this line and the one before it.';
  return { file, line, message: `This is not valid ${language}: ${reason}.`, remedy };
}
