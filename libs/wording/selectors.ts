// A selector as one line of text, for forms. Invalid text is kept, for the server to report: dropping it would leave a
// selector that matches more than was meant.
import type { Requirement, Selector } from '#manifests';

/** Splits at the commas outside brackets. */
export function terms(text: string): string[] {
  return text
    .split(/,(?![^(]*\))/)
    .map((term) => term.trim())
    .filter(Boolean);
}

/** Reads kubectl's notation. Nothing at all selects everything. */
export function readSelector(text: string): Selector {
  const labels = new Map<string, string>();
  const requirements: Requirement[] = [];
  for (const term of terms(text)) {
    const [, setKey, word, set = ''] = /^(\S+)\s+(in|notin)\s*\((.*)\)$/.exec(term) ?? [];
    const [, key, sign, value = ''] = /^([^\s!=]+)\s*(!=|==?)\s*(.*)$/.exec(term) ?? [];
    if (setKey) requirements.push({ key: setKey, operator: word === 'in' ? 'In' : 'NotIn', values: terms(set) });
    else if (key && sign !== '!=' && !labels.has(key)) labels.set(key, value);
    else if (key) requirements.push({ key, operator: sign === '!=' ? 'NotIn' : 'In', values: [value] });
    else if (term.startsWith('!')) requirements.push({ key: term.slice(1), operator: 'DoesNotExist' });
    else requirements.push({ key: term, operator: 'Exists' });
  }
  return {
    ...(labels.size > 0 && { matchLabels: Object.fromEntries(labels) }),
    ...(requirements.length > 0 && { matchExpressions: requirements }),
  };
}

/** Unlike `describeSelector`, it keeps `matchLabels` and `In` apart, so that the text reads back as the same object. */
export function writeSelector({ matchLabels = {}, matchExpressions = [] }: Selector = {}): string {
  const requirements = matchExpressions.map((it) => {
    if ('values' in it) return `${it.key} ${it.operator.toLowerCase()} (${it.values.join(', ')})`;
    return it.operator === 'Exists' ? it.key : `!${it.key}`;
  });
  return [...Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`), ...requirements].join(', ');
}
