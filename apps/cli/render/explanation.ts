import type { Connection, Explanation, Exposure, Touch } from '#engine';
import { portWords } from '#wording';
import { counted, indented, plain, styled, table } from '../terminal/text.ts';
import { ruleWords, TIER_NAMES } from './words.ts';

const NAMESPACES_SHOWN = 6;

export function explanationLines({
  endpoint,
  pods,
  policies,
  reachedBy,
  reaches,
  total,
  exposure,
}: Explanation): string[] {
  const connections = (listed: readonly Connection[], end: 'from' | 'to', count: number): string[] => [
    ...table(listed.map((connection) => [connection[end], portWords(connection)])),
    ...(count > listed.length
      ? [`and ${(count - listed.length).toLocaleString('en')} more; raise --limit to see them`]
      : []),
  ];
  return [
    styled('bold', plain(endpoint)) + (pods.length > 0 ? ` (${counted(pods.length, 'pod')})` : ''),
    ...section(
      'Policies, in tier order',
      table(policies.map((touch) => [TIER_NAMES[touch.tier], ruleWords(touch), roleWords(touch)])),
    ),
    ...section('Reached by', connections(reachedBy, 'from', total.reachedBy)),
    ...section('Reaches', connections(reaches, 'to', total.reaches)),
    ...section('Also open to', table(exposure.map((entry) => [exposureWords(entry), portWords(entry)]))),
  ];
}

function section(title: string, lines: readonly string[]): string[] {
  return ['', styled('bold', title), ...indented(lines.length > 0 ? lines : ['none'])];
}

function roleWords({ subject, isolates, peerIn, notInstalled }: Touch): string {
  return [
    ...subject.map((direction) => `${isolates.includes(direction) ? 'isolates' : 'governs'} its ${direction}`),
    ...(peerIn.length > 0 ? [`a peer in ${peerIn.join(', ')}`] : []),
    ...(notInstalled ? [`not installed: ${notInstalled}`] : []),
  ].join('; ');
}

function exposureWords({
  from,
  namespaces = [],
  namespaceSelector,
  podSelector,
  addresses,
  unproved,
}: Exposure): string {
  if (from === 'cluster') return 'a new pod anywhere in the cluster';
  if (from !== 'namespaces') return `${from === 'internet' ? 'the internet' : 'a private network'} (${addresses})`;
  const more = namespaces.length > NAMESPACES_SHOWN ? ` and ${namespaces.length - NAMESPACES_SHOWN} more` : '';
  return [
    `a new pod${podSelector ? ` with ${podSelector}` : ''} in ${namespaces.slice(0, NAMESPACES_SHOWN).join(', ')}${more}`,
    namespaceSelector ? `, if the namespace has ${namespaceSelector}` : '',
    unproved ? ' (too many rules to settle it)' : '',
  ].join('');
}
