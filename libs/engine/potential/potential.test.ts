import { describe, expect, it } from 'vitest';
import { editBetween } from '../impact/impact.ts';
import { anp, banp, named, namespace, np, object, stateOf } from '../testing/manifests.ts';
import { potentialOf } from './potential.ts';

const NAME = 'kubernetes.io/metadata.name';

function between(before, after, profile = 'kubernetes') {
  const [was, is] = [stateOf(before, profile), stateOf(after, profile)];
  return potentialOf(was, editBetween(was.policies, is.policies));
}

const adding = (kept, added, profile?) => between(kept, [...kept, added], profile);
const closed = np('shop/closed', 'podSelector: {}, policyTypes: [Ingress, Egress]');
const exporting = np(
  'shop/export',
  'podSelector: {matchLabels: {app: export}}, policyTypes: [Egress], egress: [{to: [{ipBlock: {cidr: 203.0.113.0/24}}], ports: [{port: 443}]}]',
);

describe('the potential', () => {
  it("finds the labels with which a pod that is not deployed gets past the baseline's Deny", () => {
    const baseline = object(
      'policy.networking.k8s.io/v1alpha1',
      'BaselineAdminNetworkPolicy',
      'default',
      `spec: {subject: {pods: {namespaceSelector: {}, podSelector: {matchLabels: {tier: pci}}}},
        egress: [{name: pci-stays-inside, action: Deny, to: [{networks: [0.0.0.0/0]}]}]}`,
    );
    expect(adding([baseline], exporting).opened).toMatchObject([
      {
        direction: 'egress',
        from: {
          namespaceSelector: { matchLabels: { [NAME]: 'shop' } },
          podSelector: { matchLabels: { app: 'export', tier: 'pci' } },
        },
        to: { addresses: ['203.0.113.0/24'] },
        ports: { TCP: '443' },
        before: { tier: 'baseline', rule: 'pci-stays-inside' },
        after: { policy: 'NetworkPolicy/shop/export', rule: 'egress[0]' },
        outside: true,
        example: {
          from: { namespace: 'shop', labels: { app: 'export', tier: 'pci' } },
          to: { address: '203.0.113.10' },
          port: 443,
        },
      },
    ]);
  });

  it('holds a named namespace to its labels, and lets any other have any', () => {
    const guard = anp(
      'guard',
      1,
      'shop',
      'ingress: [{action: Deny, from: [{namespaces: {matchLabels: {risky: "yes"}}}]}]',
    );
    const from = (selector) => np('shop/in', `podSelector: {}, ingress: [{from: [{namespaceSelector: ${selector}}]}]`);
    const kept = [closed, guard, namespace('lab', 'risky: "yes"'), namespace('ops')];
    expect(adding(kept, from(named('lab'))).opened).toEqual([]);
    expect(adding(kept, from(named('ops'))).opened).toMatchObject([{ except: [] }]);
    expect(adding(kept, from(named('later'))).opened).toMatchObject([
      { except: [{ policy: 'AdminNetworkPolicy/guard' }] },
    ]);
  });

  it('tells a new Pass by what it passes, not by all that the Deny behind it took', () => {
    const deny = anp('deny', 20, 'shop', 'ingress: [{action: Deny, from: [{namespaces: {}}]}]');
    const pass = anp(
      'pass',
      10,
      'shop',
      `ingress: [{action: Pass, from: [{namespaces: ${named('ops')}}], ports: [{portNumber: {protocol: TCP, port: 9100}}]}]`,
    );
    const entry = {
      ports: { TCP: '9100' },
      from: { namespaceSelector: { matchLabels: { [NAME]: 'ops' } } },
      passedBy: { policy: 'AdminNetworkPolicy/pass' },
    };
    expect(adding([deny], pass).opened).toMatchObject([
      { ...entry, after: { tier: 'network', outcome: 'allow' } },
      { ...entry, after: { tier: 'default' } },
    ]);
  });

  it.each([
    [
      'a tie',
      anp('rival', 10, 'shop', 'egress: [{action: Allow, to: [{networks: [203.0.113.0/24]}]}]'),
      /equal priority/,
    ],
    [
      'a domain name',
      anp('web', 5, 'shop', 'egress: [{action: Allow, to: [{domainNames: [example.com]}]}]'),
      /example.com/,
    ],
  ])('marks what %s may open as uncertain', (_, added, reason) => {
    const deny = anp('deny', 10, 'shop', 'egress: [{action: Deny, to: [{networks: [0.0.0.0/0, "::/0"]}]}]');
    expect(adding([deny], added).opened).toMatchObject([{ uncertain: true, reason: expect.stringMatching(reason) }]);
  });

  it('keeps an entry of a doubtful rule uncertain, though a later rule does the same for some of its flows', () => {
    const web = (rules) => anp('web', 5, 'shop', `egress: [${rules}]`);
    const deny = '{action: Deny, to: [{networks: [0.0.0.0/0]}]}';
    const allow =
      '{action: Allow, to: [{domainNames: [example.com]}]}, {action: Allow, to: [{networks: [128.0.0.0/1]}]}';
    const { opened } = between([web(deny)], [web(`${allow}, ${deny}`)]);
    expect(opened.filter(({ before }) => before.policy).map(({ after, uncertain }) => [after.rule, uncertain])).toEqual(
      [
        ['egress[0]', true],
        ['egress[1]', undefined],
      ],
    );
  });

  it('follows the profile', () => {
    const http = np('shop/http', 'podSelector: {}, ingress: [{from: [{podSelector: {}}], ports: [{port: http}]}]');
    const portsIn = (profile) =>
      adding([closed], http, profile).opened.map(({ ports, portNames }) => [ports, portNames]);
    expect(portsIn('kubernetes')).toEqual([[{ TCP: '1-65535' }, ['http']]]);
    expect(portsIn('ovn-kubernetes')).toEqual([[{ TCP: '1-65535' }, undefined]]);
  });

  it('lists as unproved what is too much to search', () => {
    const peers = Array.from({ length: 3000 }, (_, i) => `{podSelector: {matchLabels: {k${i}: v}}}`);
    const { closed: entries } = between([], [np('shop/many', `podSelector: {}, ingress: [{from: [${peers.join()}]}]`)]);
    expect(entries).toMatchObject([
      { direction: 'ingress', unproved: true, to: { namespaceSelector: { matchLabels: { [NAME]: 'shop' } } } },
    ]);
  });
});

describe("a potential's digest", () => {
  const deny = (name, priority, cidr) =>
    anp(name, priority, 'shop', `egress: [{action: Deny, to: [{networks: [${cidr}]}]}]`);
  const digestBeside = (...kept) => adding([closed, ...kept], exporting).digest;

  it('is not disturbed by unrelated rules, or by the names and priorities of those that take a part', () => {
    const unrelated = [
      deny('other', 3, '198.51.100.0/24'),
      banp('lab', 'egress: [{action: Deny, to: [{namespaces: {}}]}]'),
    ];
    expect(digestBeside(...unrelated)).toBe(digestBeside());
    expect(digestBeside(deny('a', 1, '203.0.113.0/25'))).toBe(digestBeside(deny('b', 9, '203.0.113.0/25')));
  });

  it('changes when an exception goes, shrinks, or is passed by', () => {
    const half = deny('a', 5, '203.0.113.0/25');
    const pass = anp('pass', 1, 'shop', 'egress: [{action: Pass, to: [{networks: [203.0.113.0/26]}]}]');
    const digests = [[], [half], [deny('a', 5, '203.0.113.0/26')], [half, pass]].map((kept) => digestBeside(...kept));
    expect(new Set(digests).size).toBe(4);
  });
});

it("keeps in a tied policy's entry what its own later rule would have allowed", () => {
  const from = (action, more = '') => `{action: ${action}, from: [{namespaces: {}}], ${more}}`;
  const tied = anp('tied', 10, 'shop', `ingress: [${from('Allow')}]`);
  const added = anp(
    'new',
    10,
    'shop',
    `ingress: [${from('Deny')}, ${from('Allow', 'ports: [{portNumber: {port: 80}}]')}]`,
  );
  expect(adding([tied], added).closed).toMatchObject([{ uncertain: true, ports: { TCP: '1-65535' } }]);
});
