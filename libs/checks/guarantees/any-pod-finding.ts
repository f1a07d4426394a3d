import type { Example, ExampleEnd, Reach } from '#engine';
import { hashOf } from '#manifests';
import { exampleWords } from '#wording';
import type { CheckInput, Description, FindingDraft } from '../check.ts';
import { listed } from '../words.ts';
import { namespaceOf } from '../written.ts';
import { breachByAnyPod, exampleWithin, UNPROVED } from './any-pod.ts';
import { titleOf, type OwnedGuarantee } from './guarantee.ts';

const REMEDY =
  'Change the policies so that no such pod gets through. If it is no longer meant, have its owner change it first.';

/** A review cannot subtract one example from another, so this asks for a flow that is new, and only of the side after. */
export function* anyPodDrafts(input: CheckInput, guarantee: OwnedGuarantee, key: string): Generator<FindingDraft> {
  const { model, change } = input;
  if (change && model !== change.impact.after) return;
  const breach = change ? newBreach(input, guarantee) : breachByAnyPod(model.state, guarantee);
  if (breach === 'none') return;
  // Two edits may have one example and open different flows, so a waiver is bound to the edit.
  const edit = [...(change?.edited ?? [])].sort().map((id) => [id, model.policy(id)?.manifest.spec ?? null]);
  yield { key: `${key} any pod`, facts: [hashOf(edit)], describe: () => describe(input, guarantee, breach) };
}

function newBreach({ model, change }: CheckInput, guarantee: OwnedGuarantee): Reach | 'none' | 'unproved' {
  const before = change!.impact.before.state;
  const opened = breachByAnyPod(model.state, guarantee, before.policies);
  if (opened !== 'none' || change!.policiesOnly) return opened;
  // A namespace's new labels can break it under the same policies.
  return breachByAnyPod(before, guarantee) === 'none' ? breachByAnyPod(model.state, guarantee) : 'none';
}

function describe({ change, reader }: CheckInput, guarantee: OwnedGuarantee, breach: Reach | 'unproved'): Description {
  const title = titleOf(guarantee);
  const edited = [...(change?.edited ?? [])];
  const editors = change?.policiesOnly ? edited.map(namespaceOf) : [];
  const byTenants = editors.every((it) => it !== undefined) ? [...new Set(editors)] : [];
  if (breach === 'unproved') {
    return {
      message: `${title} cannot be proved: ${UNPROVED}.`,
      remedy: 'Narrow its ends or ports, or keep it with one Deny rule of an admin policy.',
      namespaces: guarantee.tenant?.namespaces ?? byTenants,
    };
  }

  const { doubt, allowedBy } = breach;
  const homes = [breach.from.namespace, breach.to.namespace];
  const readers = guarantee.tenant?.namespaces ?? byTenants.filter((name) => homes.includes(name));
  const told = (example: Example): string =>
    `${title} ${doubt ? 'cannot be proved' : 'is broken'} for a pod that could exist: ${exampleWords(example)}.`;
  const rules = allowedBy.map(({ policy, rule }) => `${policy} (${rule})`);
  const cause = rules.length > 0 ? `It is allowed by ${listed(rules)}.` : 'No policy denies it.';
  const blamed = allowedBy.find(({ policy }) => edited.includes(policy!)) ?? allowedBy[0];
  const own = exampleWithin(breach, readers);
  return {
    policy: blamed?.policy,
    path: blamed && ['spec', blamed.direction, blamed.ruleIndex!],
    message: reader
      ? told(guarantee.tenant ? own : unlabelled(own))
      : `${told(breach)} ${cause}${doubt ? ` That is uncertain: ${doubt}.` : ''}`,
    remedy: REMEDY,
    namespaces: readers,
  };
}

/** Under the cluster's guarantee, even the labels that a tenant's own pod needs may come from another's policy. */
function unlabelled({ from, to, protocol, port }: Example): Example {
  const bare = ({ namespace, address }: ExampleEnd): ExampleEnd => ({ namespace, address });
  return { from: bare(from), to: bare(to), protocol, port };
}
