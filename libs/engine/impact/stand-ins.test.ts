import { expect, it } from 'vitest';
import { compare, summarize } from '../internal.ts';
import { anp, np, pod, stateOf } from '../testing/manifests.ts';

let hosts = 10;
const web = (name, track) => pod(`shop/${name}`, `10.128.0.${hosts++}`, { owner: 'web', labels: `track: ${track}` });
const admitting = (port) =>
  np(
    'shop/db',
    `podSelector: {matchLabels: {app: db}}, ingress: [{from: [{podSelector: {matchLabels: {track: canary}}}], ports: [{port: ${port}}]}]`,
  );
const impactOf = (before, after, port = 5432) => {
  const db = pod('shop/db', '10.128.0.5');
  return compare(stateOf([db, admitting(5432), ...before]), stateOf([db, admitting(port), ...after]));
};
const pairsOf = (impact) => {
  const { opened, closed } = summarize(impact, Infinity);
  return [opened, closed].map((half) => half.map(({ from, to, ports }) => `${from} ${to} ${ports.TCP}`));
};
const RUNNING = [web('web-a', 'stable'), web('web-b', 'canary')];

it.each([
  ['restart', [web('web-c', 'canary'), web('web-d', 'stable')]],
  ['are scaled', [...RUNNING, web('web-c', 'canary'), web('web-d', 'stable')]],
])('finds no difference when pods that a policy tells apart %s', (_, after) => {
  expect(pairsOf(impactOf(RUNNING, after))).toEqual([[], []]);
  expect(pairsOf(impactOf(after, RUNNING))).toEqual([[], []]);
});

it('shows just what a new kind of pod gains, as a connection between existing workloads', () => {
  const impact = impactOf([web('web-a', 'stable')], RUNNING);
  expect(pairsOf(impact)).toEqual([['shop/web-b shop/db 5432'], []]);
  expect(summarize(impact, 1).opened[0].before).toMatchObject([{ outcome: 'implicit-deny' }]);
  expect(impact.opensBetweenExisting()).toBe(true);
  expect(pairsOf(impactOf(RUNNING, [web('web-c', 'stable')]))).toEqual([[], ['shop/web-b shop/db 5432']]);
});

it('still shows an edit that comes with a restart', () => {
  expect(pairsOf(impactOf(RUNNING, [web('web-c', 'canary'), web('web-d', 'stable')], 6432))).toEqual([
    ['shop/web-c shop/db 6432'],
    ['shop/web-b shop/db 5432'],
  ]);
});

it('finds no difference when dual-stack pods restart, of which a block takes in one by IPv4 and both by IPv6', () => {
  const egress = anp('out', 1, 'shop', 'egress: [{action: Deny, to: [{networks: [10.128.0.0/24, "fd01::/64"]}]}]');
  const running = (suffix, host) =>
    stateOf([
      pod('shop/db', '10.128.2.5 fd01:1::5'),
      ...[0, 1].map((subnet) =>
        pod(`shop/web-${suffix}${subnet}`, `10.128.${subnet}.${host} fd01::${subnet}:${host}`, { owner: 'web' }),
      ),
      egress,
    ]);
  expect(pairsOf(compare(running('a', 5), running('b', 6)))).toEqual([[], []]);
});
