import type {
  BreachEvent,
  DriftBegan,
  DriftEffect,
  DriftEnded,
  DriftKind,
  DriftRecorded,
  GuaranteeName,
  OthersEdits,
} from '#domain';
import { counted, listed, othersEditsInWords, portWords } from '#wording';

const BEGINNINGS: Readonly<Record<DriftKind, string>> = {
  unknown: 'appeared in the cluster',
  edited: 'was edited in the cluster',
  missing: 'went missing from the cluster',
};
const ENDINGS: Readonly<Record<DriftEnded['outcome'], string>> = {
  undone: 'the cluster is as merged again',
  merged: 'what the cluster has was merged or adopted',
  owned: 'it belongs to another owner',
  'held-back': 'its namespace no longer exists',
};

export function driftBegan({ policy, kind, at, since, effect }: DriftBegan): string {
  const what = since ? `drifted further at ${at}, having drifted since ${since}` : `${BEGINNINGS[kind]} at ${at}`;
  return `${policy} ${what}, without review. ${effect ? effectInWords(effect) : 'What that does is not known'}`;
}

export function driftEnded({ policy, since, at, outcome }: DriftEnded): string {
  return `The drift of ${policy}, which began at ${since}, ended at ${at}: ${ENDINGS[outcome]}`;
}

export function driftRecorded({ half, total, at, breaks }: DriftRecorded): string {
  const broken = breaks.length > 0 ? `, which broke ${listed(breaks.map(guaranteeName))}` : '';
  return `The drift of ${counted(total, 'policy', 'policies')} ${half} at ${at}${broken}`;
}

export function breachInWords(event: BreachEvent): string {
  if (event.type === 'GuaranteeRestored') return `Saw the breach of ${guaranteeName(event)} end`;
  const { status, flow, policies, holdsAsMerged } = event;
  return [
    `Found ${guaranteeName(event)} ${status} in the live cluster`,
    holdsAsMerged ? ', though it holds as merged' : '',
    flow ? `: ${flow.from} -> ${flow.to} ${flow.protocol}/${flow.port}` : '',
    policies.length > 0 ? `, because of ${listed(policies)}` : '',
  ].join('');
}

export function othersEdited(edits: OthersEdits | undefined): string {
  if (!edits) return "Updated others' policies from the live cluster";
  return `Saw others' policies change, without review: ${othersEditsInWords(edits)}`;
}

function guaranteeName({ name, tenant }: GuaranteeName): string {
  return `${tenant ? `tenant ${tenant}'s` : "the cluster's"} guarantee ${name}`;
}

function effectInWords({ total, opened, closed }: DriftEffect): string {
  const half = (count: number, examples: DriftEffect['opened']): string => {
    const some = examples.map((it) => `${it.from} -> ${it.to} ${portWords(it)}`).join('; ');
    return `${counted(count, 'connection')}${some && ` (${count > examples.length ? 'such as ' : ''}${some})`}`;
  };
  return `That opened ${half(total.opened, opened)} and closed ${half(total.closed, closed)}`;
}
