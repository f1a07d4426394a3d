import { expect, it } from 'vitest';
import { enforcementOfChange, enforcementOfPolicy } from './enforcement.ts';
import { ABSENT, afterMerge, afterObservation, agreementOf } from './tracking.ts';

/** Steps such as `merge:a` and `see:a`. With no form, the policy is deleted, or seen to be gone. */
function after(story: string) {
  return story.split(' ').reduce(
    (tracking, step) => {
      const [verb, form = ABSENT] = step.split(':');
      return (verb === 'merge' ? afterMerge : afterObservation)(tracking, form);
    },
    { merged: ABSENT, live: ABSENT, earlier: [] } as any,
  );
}

it.each([
  ['merge:a', 'not-applied'],
  ['merge:a see:a', 'as-merged'],
  ['merge:a see:a see', 'missing'],
  ['merge:a see:x', 'edited'],
  ['see:x', 'unknown'],
  ['see:x merge:x', 'as-merged'],
  ['merge:a see:a merge:b merge:c see:b', 'not-applied'],
  ['merge:a see:a merge:b merge:c see:b see:a', 'edited'],
  ['merge:a see:a merge:b see:b see:a', 'edited'],
  ['merge:a see:a merge:b see', 'missing'],
  ['merge:a see:a merge:b see:x see:a', 'not-applied'],
  ['merge:a see:a merge', 'not-applied'],
  ['merge:a see:a merge see', 'as-merged'],
  ['merge:a see:a merge see see:a', 'unknown'],
])('after "%s" a policy is %s', (story, agreement) => {
  expect(agreementOf(after(story))).toBe(agreement);
});

const zones = (total, succeeded, failed: any[] = []) => ({ total, succeeded, carriedOver: 0, waiting: [], failed });
const FAILED = zones(2, 1, [{ zone: 'b', message: 'no' }]);

it.each([
  ['merge:a see:a', zones(2, 2), 'openshift', 'enforced'],
  ['merge:a see:a', zones(2, 1), 'openshift', 'waiting'],
  ['merge:a see:a', zones(0, 0), 'openshift', 'waiting'],
  ['merge:a see:a', zones(2, 0), 'kubernetes', 'present'],
  ['merge:a see:a', zones(2, 1), 'kubernetes', 'waiting'],
  ['merge:a see:a', FAILED, 'openshift', 'failed'],
  ['merge:a see:a merge:b', zones(2, 2), 'openshift', 'not-applied'],
  ['merge:a see:a merge:b', FAILED, 'openshift', 'not-applied'],
  ['merge:a see:x', zones(2, 2), 'openshift', 'drifted'],
  ['merge:a see:a merge see', undefined, 'openshift', 'removed'],
] as const)('after "%s" with %j under %s, its edit is %s', (story, status, profile, state) => {
  expect(enforcementOfPolicy({ ...after(story), policy: 'p', mergedAt: 3, zones: status }, 3, profile).state).toBe(
    state,
  );
});

it.each([
  [['enforced', 'present', 'removed', 'superseded'], 'enforced'],
  [['enforced', 'not-applied'], 'not-applied'],
  [['not-applied', 'failed'], 'failed'],
  [['removed', 'superseded'], 'present'],
  [['superseded'], 'superseded'],
] as const)('a change whose policies are %j is %s', (states, state) => {
  expect(enforcementOfChange(states.map((it) => ({ policy: 'p', state: it })))).toBe(state);
});

it.each([
  ['AdminNetworkPolicy/b', 'waiting'],
  ['BaselineAdminNetworkPolicy/default', 'waiting'],
  ['NetworkPolicy/shop/b', 'enforced'],
])('a change with an enforced policy, whose %s is only present, is %s', (policy, state) => {
  const enforced = { policy: 'AdminNetworkPolicy/a', state: 'enforced' } as const;
  expect(enforcementOfChange([enforced, { policy, state: 'present' }])).toBe(state);
});
