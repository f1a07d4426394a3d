import type { Example, Trace } from '#engine';
import { exampleWords } from './flows.ts';
import { counted, listed } from './text.ts';

interface Outcome {
  readonly status: string;
  readonly pairs: number;
  readonly reason?: string;
  readonly trace?: Trace;
  readonly example?: Example;
}

/** What the words need of an isolation, from the analysis or the API. */
interface Isolation {
  readonly label: string;
  readonly mode?: 'deny' | 'pass' | 'baseline';
  readonly tenants: number;
  readonly added: readonly string[];
  readonly dropped: readonly string[];
  readonly unused: readonly string[];
  readonly exempt: Readonly<Record<'from' | 'to', readonly string[]>>;
  readonly put: readonly string[];
  readonly delete: readonly string[];
  readonly proof?: { readonly proved: boolean; readonly today: Outcome; readonly anyPod: Outcome };
  readonly leftOpen: number;
  readonly total: Readonly<Record<'opened' | 'closed', number>>;
  readonly withinTenants: Readonly<Record<'opened' | 'closed', number>>;
  readonly overrides: readonly string[];
  readonly grants: readonly { id: number; from: string; to: string; protocol: string; port: number }[];
}

const LONGEST_TITLE = 200;

/** The change that carries it out. Its description tells the reviewers what its author was told. */
export function isolationChange(isolation: Isolation & { readonly yaml: string; readonly revision: number }): {
  title: string;
  description: string;
  files: { name: string; content: string }[];
  delete: string[];
  baseRevision: number;
} {
  const { yaml, revision } = isolation;
  const told = [isolationVerdict(isolation), ...isolationEffects(isolation), ...isolationWarnings(isolation)];
  return {
    title: titleOf(isolation),
    description: told.join('\n'),
    files: yaml ? [{ name: 'isolation.yaml', content: yaml }] : [],
    delete: [...isolation.delete],
    baseRevision: revision,
  };
}

/** Every tenant that the change affects is shown its title, so that names no value. */
function titleOf({ label, mode, tenants, added }: Isolation): string {
  const isUpdate = added.length > 0 && added.length < tenants;
  const title = isUpdate
    ? `Isolate ${counted(added.length, 'new tenant')} by the label ${label}`
    : `Isolate tenants by the label ${label}`;
  return (mode ? title : `Stop isolating by the label ${label}`).slice(0, LONGEST_TITLE);
}

/** What is proved, or what stands in the way. */
export function isolationVerdict({ label, mode, tenants, proof }: Isolation): string {
  if (!proof) return `Namespaces with different values of ${label} are no longer kept apart.`;
  const { proved, today, anyPod } = proof;
  const unless = mode === 'deny' ? '' : ', unless a NetworkPolicy allows it';
  const claim = `no tenant reaches another${unless} (${counted(tenants, 'value')} of ${label})`;
  if (anyPod.status === 'holds') return `Proved for any pod, and any tenant to come: ${claim}.`;
  const doubt = anyPod.example ? exampleWords(anyPod.example) : anyPod.reason;
  if (proved) return `Proved for today's workloads: ${claim}. Not for any pod: ${doubt}.`;
  if (!today.trace) return `Not proved, because of a pod that could exist: ${doubt}.`;
  const { from, to, protocol, port, ingress } = today.trace;
  const cause = ingress.policy ? `${ingress.policy} decides that` : 'No rule of the isolation decides that';
  return (
    `Not proved: ${counted(today.pairs, 'pair')} of different tenants ${today.status === 'broken' ? 'still' : 'may still'} connect, ` +
    `such as ${from} -> ${to} on ${protocol}/${port}. ${cause}. A lower priority puts the isolation before other admin policies.`
  );
}

/** What it changes, a sentence each. */
export function isolationEffects(isolation: Isolation): string[] {
  const { mode, put, delete: deleted, added, dropped, unused, exempt, total, leftOpen } = isolation;
  const edits = `It writes ${counted(put.length, 'policy', 'policies')}${deleted.length > 0 ? ` and deletes ${deleted.length}` : ''}`;
  return [
    put.length + deleted.length > 0
      ? `${edits}, which closes ${counted(total.closed, 'connection')} and opens ${total.opened.toLocaleString('en')}.`
      : 'The policies are up to date.',
    added.length > 0 && `Given a code: ${listed(added)}.`,
    mode && dropped.length > 0 && `Codes freed: ${listed(dropped)}.`,
    unused.length > 0 && `Codes kept without a namespace, until they are pruned: ${listed(unused)}.`,
    leftOpen > 0 && `${counted(leftOpen, 'pair')} of different tenants stay connected.`,
    mode &&
      exempt.from.length > 0 &&
      `As the system's or a lifeline's, these still reach tenants: ${listed(exempt.from)}.`,
    mode && exempt.to.length > 0 && `As the system's or a lifeline's, tenants still reach these: ${listed(exempt.to)}.`,
  ].filter((line) => typeof line === 'string');
}

/** What its author may not expect, beside the breaks and findings. */
export function isolationWarnings({ mode, withinTenants, overrides, grants, put }: Isolation): string[] {
  const { opened, closed } = withinTenants;
  const cut = grants.map(({ id, from, to, protocol, port }) => `${id} (${from} -> ${to} on ${protocol}/${port})`);
  return [
    mode === 'pass' &&
      opened > 0 &&
      `It opens ${counted(opened, 'connection')} within tenants: in the mode pass a tenant always admits itself, whatever its NetworkPolicies say. The mode baseline leaves that to them too.`,
    closed > 0 && `It closes ${counted(closed, 'connection')} within tenants, which no NetworkPolicy allows.`,
    put.length > 0 && overrides.length > 0 && `It comes before, and so overrides, ${listed(overrides)}.`,
    grants.length > 0 && `It cuts ${counted(grants.length, 'grant')}: ${listed(cut)}.`,
  ].filter((line) => typeof line === 'string');
}
