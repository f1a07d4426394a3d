import { structuredPatch } from 'diff';
import { type ReactNode, useMemo, useState } from 'react';
import { handoverWords } from '#wording';
import type { Schemas } from '../api/client.ts';
import './diff.css';
import { labelsFor } from './labels.tsx';
import { PolicyName } from './network.tsx';
import { Empty } from './states.tsx';
import { Stepwise, StepwiseEach } from './stepwise.tsx';
import { counted } from './words.tsx';
import { YamlLine } from './yaml.tsx';

type PolicyEdit = Schemas['PolicyEdit'];

interface Line {
  sign: string;
  text: string;
  number?: number;
}

/** Unchanged lines, by the index of the first. */
interface Fold {
  start: number;
  length: number;
}

const OPEN_AT_FIRST = 5;
const CONTEXT_LINES = { full: 12, brief: 4 };
const RULE_LIST = /^ {2}(?:ingress|egress):/;
/** Past this many edited lines, finding the shortest diff would freeze the page. */
const MAX_EDITS = 2000;
const TAGS: Record<string, 'ins' | 'del'> = { '+': 'ins', '-': 'del' };

const ActionLabel = labelsFor<PolicyEdit['action']>({
  create: ['New', 'green'],
  update: ['Edited', 'blue'],
  delete: ['Deleted', 'red'],
});

interface DiffsProps<Edit> {
  edits: readonly Edit[];
  brief?: boolean;
  /** What each edit is for. Edits that are explained begin folded. */
  noteOf?: (edit: Edit) => string;
}

export function PolicyDiffs<Edit extends PolicyEdit>({ edits, brief, noteOf }: DiffsProps<Edit>): ReactNode {
  return (
    <StepwiseEach items={edits} first={20} find={{ of: 'policies', textOf: ({ policy }) => policy }}>
      {(edit, index) => (
        <PolicyDiff
          key={edit.policy}
          edit={edit}
          open={!noteOf && index < OPEN_AT_FIRST}
          brief={brief}
          note={noteOf?.(edit)}
        />
      )}
    </StepwiseEach>
  );
}

function PolicyDiff(props: { edit: PolicyEdit; open: boolean; brief?: boolean; note?: string }): ReactNode {
  const { edit, open: atFirst, brief, note } = props;
  const [open, setOpen] = useState(atFirst);
  const unreadable = edit.action !== 'delete' && edit.after === undefined;
  return (
    <details className="tl-diff" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <PolicyName id={edit.policy} />{' '}
        {(!edit.handover || edit.before !== edit.after) && <ActionLabel value={edit.action} compact />}{' '}
        {edit.handover && <span className="tl-muted">{handoverWords(edit.handover)}</span>}
        {note && <span className="tl-muted tl-small">{note}</span>}
      </summary>
      {open &&
        (unreadable ? (
          <Empty title="This policy is not valid: see its findings" />
        ) : (
          <DiffLines edit={inGit(edit)} brief={brief} />
        ))}
    </details>
  );
}

/** A policy that only changes hands would show no line, so it is shown as its file comes or goes. */
function inGit(edit: PolicyEdit): PolicyEdit {
  if (!edit.handover || edit.before !== edit.after) return edit;
  return { ...edit, [edit.handover.to ? 'after' : 'before']: undefined };
}

export function DiffLines({
  edit: { policy, before = '', after = '' },
  brief = false,
}: {
  edit: Omit<PolicyEdit, 'action'>;
  /** Only the edited lines and their neighbours, for a reader who has the whole policy elsewhere. */
  brief?: boolean;
}): ReactNode {
  const [opened, setOpened] = useState<readonly number[]>([]);
  const all = useMemo(() => linesOf(before, after), [before, after]);
  const lines = useMemo(() => folded(all, brief, opened), [all, brief, opened]);
  return (
    <Stepwise items={lines} first={1000}>
      {(shown) => (
        <div className="tl-diff-lines" tabIndex={0} role="group" aria-label={`Difference in ${policy}`}>
          <div>
            {shown.map((line, index) =>
              'start' in line ? (
                <button
                  key={index}
                  type="button"
                  className="tl-diff-skip"
                  onClick={() => setOpened([...opened, line.start])}
                >
                  Show {counted(line.length, 'unchanged line')}
                </button>
              ) : (
                <DiffLine key={index} line={line} />
              ),
            )}
          </div>
        </div>
      )}
    </Stepwise>
  );
}

function DiffLine({ line }: { line: Line }): ReactNode {
  const Tag = TAGS[line.sign] ?? 'div';
  return (
    <Tag className="tl-diff-line">
      <span className="tl-diff-gutter">
        {line.number} {line.sign}
      </span>
      <YamlLine text={line.text} />
    </Tag>
  );
}

function linesOf(before: string, after: string): Line[] {
  const split = (text: string): string[] => (text ? text.trimEnd().split('\n') : []);
  const [old, next] = [split(before), split(after)];
  const patch = structuredPatch('', '', before, after, '', '', {
    context: old.length + next.length,
    maxEditLength: MAX_EDITS,
  });
  const signed = patch
    ? (patch.hunks[0]?.lines ?? next.map((text) => ` ${text}`))
    : [...old.map((text) => `-${text}`), ...next.map((text) => `+${text}`)];
  let number = 1;
  return signed.map((line) => ({
    sign: line.charAt(0),
    text: line.slice(1),
    number: line.startsWith('-') ? undefined : number++,
  }));
}

/** A rule means nothing without its policy's priority and subject and its own direction, so those stay in sight. */
function folded(lines: readonly Line[], brief: boolean, opened: readonly number[]): (Line | Fold)[] {
  const context = CONTEXT_LINES[brief ? 'brief' : 'full'];
  const spec = lines.findIndex(({ text }) => text === 'spec:');
  const rules = lines.findIndex(({ text }) => RULE_LIST.test(text));
  const isShown = ({ text }: Line, index: number): boolean =>
    RULE_LIST.test(text) ||
    (!brief && index >= spec && (rules < 0 || index < rules)) ||
    lines.slice(Math.max(0, index - context), index + context + 1).some(({ sign }) => sign !== ' ');

  const parts: (Line | Fold)[] = [];
  for (const [index, line] of lines.entries()) {
    const last = parts.at(-1);
    if (isShown(line, index)) parts.push(line);
    else if (last && 'start' in last) last.length++;
    else parts.push({ start: index, length: 1 });
  }
  return parts.flatMap((part): (Line | Fold)[] =>
    'start' in part && (part.length === 1 || opened.includes(part.start))
      ? lines.slice(part.start, part.start + part.length)
      : [part],
  );
}
