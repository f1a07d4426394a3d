import { ADDRESSES_OF, cidrSet, FAMILIES, setOf } from '#engine/internal';
import { adminStripes } from '../admin-regions.ts';
import { defineCheck } from '../check.ts';
import { Flows } from '../flows/flows.ts';
import { ruleName, workloadsIn } from '../words.ts';
import { isAdmin, rulesOf } from '../written.ts';

const EVERYTHING = { IPv4: '0.0.0.0/0', IPv6: '::/0' } as const;

export const oneFamilyDeny = defineCheck({
  id: 'one-family-deny',
  severity: 'warning',
  reports: 'A Deny of all IPv4 that leaves IPv6 open on a dual-stack cluster, or the reverse.',
  why: 'Each family is judged by itself, and most clients try the other when one fails.',
  remedy: 'List both 0.0.0.0/0 and ::/0.',
  *find(input) {
    const { topology, policies } = input.model;
    if (!input.adminTiers) return;
    const dualStack = setOf(topology.workloads.filter(({ families }) => families.length > 1));
    for (const policy of policies.filter(isAdmin)) {
      const subjects = policy.subjects.and(dualStack);
      for (const { rule, path, peers, terms } of subjects.isEmpty ? [] : rulesOf(policy)) {
        const denied = cidrSet(peers.flatMap(({ cidrs = [] }) => cidrs));
        const [closed, ...alsoClosed] = FAMILIES.filter((family) => denied.covers(ADDRESSES_OF[family]));
        if (rule.action !== 'Deny' || !terms[0] || !closed || alsoClosed.length > 0) continue;
        const open = closed === 'IPv4' ? 'IPv6' : 'IPv4';
        const { numbered } = terms[0].ports;
        const flows = new Flows(
          adminStripes(input, 'egress').flatMap(({ destinations, regions }) =>
            regions
              .filter(({ family }) => family === open)
              .map(({ sources, undecided }) => ({
                sources: sources.and(subjects),
                destinations: destinations.and(topology.allRanges),
                ports: undecided.and(numbered),
              })),
          ),
        );
        if (flows.isEmpty) continue;
        yield {
          key: policy.id,
          flows,
          describe: (extent) => ({
            policy: policy.id,
            path,
            message: `Rule ${ruleName(rule)} denies all of ${closed}, but no admin rule closes ${open} for ${workloadsIn(topology, extent.flows.sources)}.`,
            remedy: `Add ${EVERYTHING[open]} to its networks.`,
            example: extent.flows.example(topology),
          }),
        };
      }
    }
  },
});
