import { adminRulesOf, isOvn } from '#engine/internal';
import { aclCount } from '#ovn';
import { defineCheck } from '../check.ts';

import { counted, listed, ruleName } from '../words.ts';
import { isAdmin, rulesOf } from '../written.ts';

export const namedPortMix = defineCheck({
  id: 'named-port-mix',
  severity: 'warning',
  reports: 'On OVN-Kubernetes, named and numbered ports in one admin rule, with the ACLs that it costs.',
  why:
    'Names take an ACL of their own for each protocol, beside that for the numbers. It lists the address of every pod ' +
    'that has the name, and is written again whenever one of them restarts.',
  remedy: 'Give the ports by number.',
  *find({ model, policies }) {
    for (const policy of isOvn(model.profile) ? policies.filter(isAdmin) : []) {
      const { manifest } = policy;
      if (manifest.kind === 'ClusterNetworkPolicy' || policy.notInstalled) continue;
      for (const { rule, path } of rulesOf(policy)) {
        const { numberedPorts, portNames } = adminRulesOf(manifest, rule.direction)[rule.index!]!;
        if (portNames.length === 0 || numberedPorts.isEmpty) continue;
        yield {
          key: `${policy.id} ${rule.direction}`,
          facts: portNames,
          describe: () => {
            const acls = aclCount(model, manifest, rule.direction, rule.index!);
            return {
              policy: policy.id,
              path: [...path, 'ports'],
              message: `Rule ${ruleName(rule)} mixes port numbers with ${listed(portNames)}. That costs ${counted(acls, 'ACL')} on every node today, where numbers alone cost one for each protocol.`,
              remedy: this.remedy,
            };
          },
        };
      }
    }
  },
});
