import { describeSelector, isEmptySelector, type Selection, type Topology } from '#engine';
import { defineCheck } from '../check.ts';
import { ruleName, selectionInWords } from '../words.ts';
import { isNetwork, rulesOf, spansAllNamespaces } from '../written.ts';

export const splitPeer = defineCheck({
  id: 'split-peer',
  severity: 'warning',
  tenantsSee: 'policies',
  reports: 'A namespace selector and a pod selector as two list items, where one was likely meant.',
  why:
    'One stray dash turns "these pods in those namespaces" into "all of those namespaces, or these pods here". The ' +
    'check speaks up when the pod selector adds nothing as it stands, and would make sense if joined.',
  remedy: 'If both must hold, remove the dash before the second selector.',
  *find({ model: { topology }, policies }) {
    for (const policy of policies.filter(isNetwork)) {
      for (const { rule, peers } of rulesOf(policy)) {
        for (const [i, { pods, path }] of peers.entries()) {
          if (pods?.namespace === undefined || isEmptySelector(pods.podSelector)) continue;
          const spaces = [peers[i - 1]?.pods, peers[i + 1]?.pods].find(
            (other) => other?.namespaceSelector && !other.podSelector && belongTogether(topology, other, pods),
          );
          if (!spaces) continue;
          yield {
            key: `${policy.id} ${rule.direction}`,
            facts: [describeSelector(pods.podSelector)],
            describe: () => ({
              policy: policy.id,
              path,
              message: `As two peers, rule ${ruleName(rule)} admits ${selectionInWords(spaces)}, and also ${selectionInWords(pods)}. As one, it would admit only ${selectionInWords({ ...spaces, podSelector: pods.podSelector })}.`,
              remedy: this.remedy,
            }),
          };
        }
      }
    }
  },
});

function belongTogether(topology: Topology, spaces: Selection, pods: Selection): boolean {
  if (spansAllNamespaces(spaces)) return true;
  const [there, here] = [topology.select(spaces), topology.select(pods)];
  if (!here.isEmpty) return there.covers(here);
  const joined = topology.select({ ...spaces, podSelector: pods.podSelector });
  return !joined.isEmpty || (there.isEmpty && !topology.inNamespace(pods.namespace!).isEmpty);
}
