import { ascending, type Direction, DIRECTIONS, readAclLogging, selectsPods, type Topology } from '#engine/internal';
import type { AdminRule, Family, Pod } from '#manifests';
import { DIRECTION_NAMES, externalIds, hashedName, ruleKeys, shortKind } from './ids.ts';
import { addressesOf, enabledFamilies, podsOf } from './members.ts';
import { IP_FIELDS, namedMatches, numberedMatches, portNames } from './port-matches.ts';
import type { Acl, AddressSetRow, ExternalIds, OvnPolicy, PortGroup } from './rows.ts';

const ACTIONS = {
  Allow: { action: 'allow-related', logKey: 'allow' },
  Deny: { action: 'drop', logKey: 'deny' },
  Pass: { action: 'pass', logKey: 'pass' },
} as const;
const FAMILY_KEYS: Readonly<Record<Family, string>> = { IPv4: 'v4', IPv6: 'v6' };
const ACL_NAME_LENGTH = 63;

/** One policy's rows in the database of one node, or without a node, of one that runs every pod. */
export class Translation {
  private readonly families: readonly Family[];
  private readonly subjects: readonly Pod[];

  constructor(
    private readonly topology: Topology,
    readonly policy: OvnPolicy,
    node?: string,
  ) {
    this.families = enabledFamilies(topology);
    this.subjects = podsOf(topology, policy.spec.subject).filter((pod) => node === undefined || pod.node === node);
  }

  portGroup(): PortGroup {
    const ids = externalIds(this.policy);
    const pods = this.subjects.map(({ namespace, name }) => `${namespace}/${name}`).sort(ascending);
    return { name: hashedName(ids), pods, external_ids: ids };
  }

  addressSets(): AddressSetRow[] {
    return this.eachRule((rule, direction, index) =>
      this.families.map((family) => {
        const ids = this.addressSetIds(direction, index, family);
        const members = (rule.from ?? rule.to ?? []).flatMap((peer) => addressesOf(this.topology, peer, family));
        return { name: hashedName(ids), addresses: [...new Set(members)].sort(ascending), external_ids: ids };
      }),
    );
  }

  acls(): Acl[] {
    return this.eachRule((rule, direction, index) => this.aclsOf(rule, direction, index));
  }

  private aclsOf(rule: AdminRule, direction: Direction, index: number): Acl[] {
    const { policy } = this;
    const { action, logKey } = ACTIONS[rule.action];
    const logging = readAclLogging(policy);
    const severity = (typeof logging === 'string' ? undefined : logging[logKey]) ?? null;
    const isAdmin = policy.kind === 'AdminNetworkPolicy';
    const name = [shortKind(policy), policy.metadata.name, DIRECTION_NAMES[direction], index].join(':');
    return this.matchesOf(rule, direction, index).map(([protocol, match]) => ({
      name: name.slice(0, ACL_NAME_LENGTH),
      tier: isAdmin ? 1 : 3,
      priority: (isAdmin ? 30000 - 100 * policy.spec.priority : 1750) - index,
      direction: direction === 'ingress' ? 'to-lport' : 'from-lport',
      action,
      match,
      options: direction === 'egress' ? { 'apply-after-lb': 'true' } : ({} as Acl['options']),
      log: severity !== null,
      severity,
      external_ids: externalIds(policy, { ...ruleKeys(direction, index), 'port-policy-protocol': protocol }),
    }));
  }

  private matchesOf(rule: AdminRule, direction: Direction, index: number): (readonly [string, string])[] {
    const isIngress = direction === 'ingress';
    const subjects = `${isIngress ? 'outport' : 'inport'} == @${hashedName(externalIds(this.policy))}`;
    const tests = this.families.map((family) => {
      const set = hashedName(this.addressSetIds(direction, index, family));
      return `${IP_FIELDS[family]}.${isIngress ? 'src' : 'dst'} == $${set}`;
    });
    const peers = `((${tests.join(' || ')}))`;
    if (!rule.ports) return [['None', `${subjects} && ${peers}`]];

    const names = portNames(rule.ports);
    const named = names.length > 0 ? namedMatches(names, this.podsThatNamePorts(rule, direction)) : [];
    return [
      ...numberedMatches(rule.ports).map(
        ([protocol, ports]) => [protocol, `${subjects} && ${peers} && ${ports}`] as const,
      ),
      ...named.map(
        ([protocol, ports]) => [`${protocol}-namedPort`, `${isIngress ? peers : subjects} && ${ports}`] as const,
      ),
    ];
  }

  /** The controller resolves the names of an ingress rule on its peers too, although they are not its destinations. */
  private podsThatNamePorts({ from, to }: AdminRule, direction: Direction): Pod[] {
    const peers = (from ?? to ?? []).filter(selectsPods).flatMap((peer) => podsOf(this.topology, peer));
    return direction === 'ingress' ? [...this.subjects, ...peers] : peers;
  }

  private addressSetIds(direction: Direction, index: number, family: Family): ExternalIds {
    return externalIds(this.policy, { ...ruleKeys(direction, index), 'ip-family': FAMILY_KEYS[family] });
  }

  private eachRule<Row>(rows: (rule: AdminRule, direction: Direction, index: number) => Row[]): Row[] {
    return DIRECTIONS.flatMap((direction) =>
      (this.policy.spec[direction] ?? []).flatMap((rule, index) => rows(rule, direction, index)),
    );
  }
}
