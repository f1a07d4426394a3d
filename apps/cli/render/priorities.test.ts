import { expect, it } from 'vitest';
import { potentialOf } from '#engine';
import { anp, app, from, pods, read } from '../../../libs/checks/testing/cluster.ts';
import { isHarmful, renumberingLines } from './priorities.ts';

it('warns against moves that change the order, though no pod of today is affected', () => {
  const later = (name, priority, action) => anp(name, priority, { ingress: [from(action, pods({}, app('later')))] });
  const { state } = read([later('allow', 40, 'Allow'), later('deny', 41, 'Deny')]);
  const renumbering = {
    moves: [{ policy: 'AdminNetworkPolicy/deny', from: 41, to: 38 }],
    manifests: '',
    impactIsEmpty: true,
    potential: potentialOf(state, { put: read([later('deny', 38, 'Deny')]).state.policies }),
  };
  expect(isHarmful(renumbering)).toBe(true);
  expect(renumberingLines(renumbering).join('\n')).toMatch(/Do not apply them[^]*Closes, for any pod[^]*app=later/);
});
