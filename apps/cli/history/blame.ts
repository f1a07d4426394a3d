import type { AttributedRule, Blame, RevisionSummary } from '#contracts';
import {
  approvalWords,
  approverWords,
  changeWords,
  othersEditsInWords,
  ownerWords,
  ruleWords,
  utcWords,
} from '#wording';
import { Remote } from '../analysis/remote.ts';
import { readPort } from '../input/probes.ts';
import { warnOfCaveats } from '../input/state.ts';
import { decidingWords, flowWords, liveLines } from '../render/trace.ts';
import { verdictWord } from '../render/words.ts';
import { print } from '../terminal/output.ts';
import { showProgress } from '../terminal/progress.ts';
import { factTable, indented, plain, styled, timeWords } from '../terminal/text.ts';
import { onlyCluster } from './only-cluster.ts';

export interface BlameOptions {
  readonly cluster?: string;
  readonly revision?: number;
  readonly from: string;
  readonly to: string;
  readonly port: string;
  readonly output: string;
}

const CAUSES: Readonly<Record<RevisionSummary['cause'], string>> = {
  created: "the cluster's creation",
  deleted: "the cluster's deletion",
  restored: "the cluster's restoration",
  settings: 'a settings update',
  guarantee: 'a guarantee',
  inventory: 'an inventory update',
  adopted: 'the import of the starting state',
  'held-back': 'policies being held back from the export',
  merge: 'a change outside your namespaces',
};

export async function runBlame({ cluster, revision, from, to, port, output }: BlameOptions): Promise<void> {
  const flow = { from, to, ...readPort(port) };
  const remote = await Remote.connect(cluster ?? (await onlyCluster()), revision);
  const first = await remote.get('/blame', flow);
  let last = first;
  while (last.continueAt !== undefined) {
    showProgress(`Looking at revision ${last.continueAt}`);
    last = await remote.get('/blame', { ...flow, revision: last.continueAt, latest: first.revision });
  }
  warnOfCaveats(first.trace.caveats?.filter(({ code }) => code !== 'live-differs'));
  print(
    output,
    { revision: first.revision, trace: first.trace, rules: first.rules, flip: last.flip, podsMoved: last.podsMoved },
    blameLines,
  );
}

function blameLines({ revision, trace, rules, flip, podsMoved }: Blame): string[] {
  const heading = [`${verdictWord(trace.verdict)}  ${flowWords(trace)}, at revision ${revision}`, ...liveLines(trace)];
  if (!flip) {
    const cause = podsMoved
      ? 'Pods have moved since the last revision, and this verdict comes of where they run now.'
      : 'No revision has ever changed this verdict.';
    return [...heading, '', cause, ...rules.flatMap(ruleLines)];
  }
  const { at, by, change } = flip.revision;
  const also = flip.also?.map((later) => plain(causeWords(later)));
  return [
    ...heading,
    '',
    styled('bold', plain(`Since ${causeWords(flip.revision)}`)),
    ...indented(
      factTable({
        At: `${timeWords(at)} UTC`,
        By: !change && by,
        'Written by': change?.authors.join(', '),
        'Approved by': change && approverWords(change),
        Emergency: change?.emergencyBy && `declared by ${change.emergencyBy}`,
        Before: flip.before ? `${flip.was}: ${decidingWords(flip.before)}` : 'one of its ends did not exist',
        After: `${flip.after.verdict}: ${decidingWords(flip.after)}`,
      }),
    ),
    ...(also ? ['', 'Undoing that alone would not help. The verdict is also kept by:', ...indented(also)] : []),
    ...rules.flatMap(ruleLines),
  ];
}

function ruleLines(rule: AttributedRule): string[] {
  const { direction, written, owner } = rule;
  return [
    '',
    styled('bold', plain(`Deciding ${direction} rule: ${ruleWords(rule)}`)),
    ...indented(
      factTable({
        Written: written && `${utcWords(written.at)}, in revision ${written.revision}`,
        Change: written && changeWords(written),
        By: written?.change?.authors.join(', '),
        Approval: written && approvalWords(written),
        Owner: owner && ownerWords(owner),
      }),
    ),
  ];
}

function causeWords({ number, cause, change, others }: RevisionSummary): string {
  const unreviewed = others ? othersEditsInWords(others) : CAUSES[cause];
  return `revision ${number}: ${change ? `change ${change.id}, "${change.title}"` : unreviewed}`;
}
