import { groupBy } from '#engine';
import { type Acl, aclFindCommand, type OvnPreview, type PortGroup, previewOfPolicy, ruleOf } from '#ovn';
import { counted, indented, plain, styled, table } from '../terminal/text.ts';

const LISTED_MEMBERS = 6;
const MATCH_LENGTH = 400;

export function ovnLines(preview: OvnPreview): string[] {
  const { node, acls, address_sets: sets, port_groups: groups, not_installed: missing, metrics } = preview;
  const where = node === null ? 'Whole cluster, as if one node ran every pod' : `Node ${plain(node)}`;
  const sizes = [
    counted(acls.length, 'ACL'),
    counted(sets.length, 'address set'),
    counted(groups.length, 'port group'),
  ];
  const gauges = metrics.map(({ name, labels, value }) => {
    const pairs = Object.entries(labels).map(([key, text]) => `${key}="${text}"`);
    return [pairs.length > 0 ? `${name}{${pairs.join()}}` : name, value];
  });

  // In the order in which OVN tries them.
  const ordered = acls.toSorted((a, b) => a.tier - b.tier || b.priority - a.priority);
  const policies = [...new Set([...ordered, ...groups].map(policyOf))];
  const rank = (group: PortGroup): number => policies.indexOf(policyOf(group));
  return [
    `${where}: ${sizes.join(', ')}`,
    ...groups.toSorted((a, b) => rank(a) - rank(b)).flatMap((group) => ['', ...installedLines(preview, group)]),
    ...missing.flatMap(({ policy, reason }) => [
      '',
      `${styled('bold', plain(policy))}  ${styled('red', 'not installed')}: ${plain(reason)}`,
      ...indented((preview.status[policy] ?? []).slice(0, 1).map((it) => `${it.reason}: ${plain(it.message)}`)),
    ]),
    '',
    styled('bold', 'Gauges'),
    ...indented(table(gauges)),
  ];
}

function installedLines(preview: OvnPreview, group: PortGroup): string[] {
  const policy = policyOf(group);
  const own = previewOfPolicy(preview, policy);
  const acls = groupBy(own.acls, ruleName);
  const rules = [...groupBy(own.address_sets, ruleName)];
  rules.sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));

  const ruleLines = rules.flatMap(([name, sets]) => [
    name,
    ...indented([
      ...(acls.get(name)?.map(aclLine) ?? ['no ACL: no pod declares its port names']),
      ...sets.map((set) => `$${set.name}  ${members(set.addresses, 'address', 'addresses')}`),
      ...(acls.has(name) ? [styled('dim', aclFindCommand(ruleOf(sets[0])) ?? '')] : []),
    ]),
  ]);
  return [
    `${styled('bold', plain(policy))}  ${styled('green', 'SetupSucceeded')}`,
    ...indented([`@${group.name}  ${members(group.pods, 'pod', 'pods')}`, ...ruleLines]),
  ];
}

function aclLine({ tier, priority, action, severity, match }: Acl): string {
  const shown = match.length > MATCH_LENGTH ? `${match.slice(0, MATCH_LENGTH)}... (whole in -o json)` : match;
  return `tier ${tier}  ${priority}  ${action}${severity ? ` (log ${severity})` : ''}  ${shown}`;
}

function members(all: readonly string[], one: string, many: string): string {
  const list = all.slice(0, LISTED_MEMBERS).join(', ') + (all.length > LISTED_MEMBERS ? ', ...' : '');
  return all.length > 0 ? `${counted(all.length, one, many)}: ${plain(list)}` : 'empty';
}

function policyOf(row: Pick<Acl, 'external_ids'>): string {
  return ruleOf(row).policy;
}

function ruleName(row: Pick<Acl, 'external_ids'>): string {
  const { direction, index } = ruleOf(row);
  return `${direction}[${index}]`;
}
