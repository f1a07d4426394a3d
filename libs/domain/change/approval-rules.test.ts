import { describe, expect, it } from 'vitest';
import { potentialOf } from '#engine';
import { anp, named, namespace, np, pod, stateOf } from '../../engine/testing/manifests.ts';
import { ruleRequirements } from './approval-rules.ts';

const closed = (name) => np(`${name}/closed`, 'podSelector: {}, policyTypes: [Ingress, Egress]');
const TEAMS = ['cards', 'shop', 'blog', 'a', 'b', 'c', 'd', 'empty'];
const TENANTS = TEAMS.map((name) => ({ name, namespaces: [name], members: name === 'empty' ? [] : [`${name}-dev`] }));
const CLUSTER = [
  ...TEAMS.map((name) => namespace(name, name === 'cards' ? 'pci: "true"' : '')),
  namespace('dns'),
  pod('cards/vault', '172.20.1.5'),
  ...['cards', 'shop', 'later'].map(closed),
];
const PCI = { matchExpressions: [{ key: 'pci', operator: 'Exists' }] };
const CARD_DATA = { name: 'card-data', count: 1, group: 'security', into: PCI };
const CONSENT = { name: 'consent', count: 1, otherTenants: true };

const ingress = (home, peer) =>
  np(`${home}/new`, `podSelector: {matchLabels: {app: undeployed}}, ingress: [{from: [${peer}]}]`);
const egress = (home, peer) => np(`${home}/new`, `podSelector: {}, policyTypes: [Egress], egress: [{to: [${peer}]}]`);
const inNamespace = (name) => `{namespaceSelector: ${named(name)}}`;
const among = (names) =>
  `{namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [${names}]}]}}`;

function needs(rule, added, { authors = ['shop-dev'], deleted = [] as string[] } = {}) {
  const state = stateOf(CLUSTER, 'kubernetes');
  const { opened } = potentialOf(state, { put: added ? stateOf([added], 'kubernetes').policies : [], delete: deleted });
  return ruleRequirements({ now: opened, afterGrants: [] }, { rules: [rule], tenants: TENANTS, authors }, state);
}

describe('a rule for a group', () => {
  it.each([
    ['a guarded namespace opens to the whole cluster', ingress('cards', '{namespaceSelector: {}}')],
    ['it opens to its own pods', ingress('cards', '{podSelector: {}}')],
    ['it opens to the outside', ingress('cards', '{ipBlock: {cidr: 203.0.113.0/24}}')],
    ['a namespace opens whose labels are unknown', ingress('later', '{podSelector: {}}')],
    ['another opens its own side to it', egress('shop', inNamespace('cards'))],
    [
      'another opens to labels that a guarded one could get',
      egress('shop', '{namespaceSelector: {matchLabels: {x: z}}}'),
    ],
    ['another opens to addresses of pods', egress('shop', '{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}')],
    ['those lie outside the guessed pod network', egress('shop', '{ipBlock: {cidr: 172.20.1.5/32}}')],
    [
      'an admin policy opens it',
      anp('open', 1, 'cards', `ingress: [{action: Allow, from: [{namespaces: ${named('shop')}}]}]`),
    ],
  ])('asks when %s', (_, added) => {
    expect(needs(CARD_DATA, added)).toMatchObject([{ kind: 'group', group: 'security', rule: 'card-data' }]);
  });

  it('asks when a default deny is deleted', () => {
    expect(needs(CARD_DATA, undefined, { deleted: ['NetworkPolicy/cards/closed'] })).toHaveLength(1);
  });

  it.each([
    ['an unguarded namespace opens to everyone', ingress('shop', '{namespaceSelector: {}}')],
    ['a guarded one opens its way out', egress('cards', inNamespace('dns'))],
    [
      'the selector rules the label out',
      egress('shop', '{namespaceSelector: {matchExpressions: [{key: pci, operator: DoesNotExist}]}}'),
    ],
    [
      'only addresses outside open',
      egress('shop', '{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8, 172.16.0.0/12]}}'),
    ],
  ])('does not ask when %s', (_, added) => {
    expect(needs(CARD_DATA, added)).toEqual([]);
  });

  it('can guard the way out, and only the own side', () => {
    const rule = { ...CARD_DATA, into: undefined, outOf: PCI };
    const [own, far] = [egress('cards', inNamespace('dns')), ingress('shop', inNamespace('cards'))];
    expect(needs(rule, own)).toMatchObject([{ openings: [{ from: 'cards', to: 'dns' }] }]);
    expect(needs(rule, far)).toHaveLength(1);
    expect([own, far].map((added) => needs({ ...rule, ownSideOnly: true }, added).length)).toEqual([1, 0]);
  });
});

describe('a rule for other tenants', () => {
  const asked = (added, more?) => needs(CONSENT, added, more).map((it: any) => it.tenant ?? it.standsIn);

  it.each([
    [egress('shop', inNamespace('blog')), ['blog']],
    [ingress('shop', among('shop, cards, blog, dns')), ['blog', 'cards']],
    [ingress('shop', '{podSelector: {}}'), []],
    [egress('shop', '{ipBlock: {cidr: 203.0.113.0/24}}'), []],
    [ingress('shop', `{namespaceSelector: {matchLabels: {x: z}}}, ${inNamespace('blog')}`), ['blog', 'unnamed']],
    [ingress('shop', among('cards, blog, a, b, c, d')), ['too-many']],
    [ingress('shop', among('blog, empty')), ['blog', 'no-members']],
    [ingress('cards', inNamespace('shop')), []],
    [ingress('shop', inNamespace('blog-next')), ['future']],
    [egress('shop', among('blog, blog-next')), ['blog', 'future']],
    [ingress('later', '{podSelector: {}}'), []],
  ])('asks the tenant at the other end, or else reviewers (%#)', (added, expected) => {
    expect(asked(added)).toEqual(expected);
  });

  it('asks nobody for what stays in one tenant, whoever wrote it', () => {
    expect(asked(ingress('shop', '{podSelector: {}}'), { authors: ['pipeline'] })).toEqual([]);
  });
});
