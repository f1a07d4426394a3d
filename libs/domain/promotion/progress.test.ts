import { describe, expect, it } from 'vitest';
import { changes } from '../change/state.ts';
import { evaluated, merged, NOW, submitted } from '../testing/changes.ts';
import { aheadOf, cancelPromotion, nextMove, resumePromotion } from './progress.ts';
import { promotions } from './state.ts';

const orders = [{ name: 'main', stages: [{ cluster: 'dev', soak: '1h' }, { cluster: 'stage' }, { cluster: 'prod' }] }];
const fold = (...events) => events.flat().reduce(promotions.evolve, promotions.initial);
const changeAfter = (...events) => [submitted(), ...events].reduce(changes.evolve, undefined);
const minutesAgo = (minutes) => new Date(NOW.getTime() - minutes * 60_000).toISOString();

const arrived = (cluster, change, policies = ['P']) => ({ type: 'PromotionArrived', cluster, change, policies });
const advanced = (cluster) => ({ type: 'PromotionAdvanced', cluster });
const soaked = (minutes) => ({ type: 'SoakBegan', cluster: 'dev', at: minutesAgo(minutes) });
const stopped = (cluster, cause) => ({ type: 'PromotionStopped', cluster, cause });
const IN_DEV = [arrived('dev', 1), advanced('dev')];
const OPEN_IN_STAGE = [
  ...IN_DEV,
  soaked(60),
  { type: 'ChangePromoted', cluster: 'stage', change: 2, source: { cluster: 'dev', change: 1 } },
  advanced('stage'),
];

function move(history, more = {}) {
  const change = changeAfter(evaluated(), merged());
  const found = nextMove(fold(history), { orders, change, uptake: 'in-force', now: NOW, ...more });
  if (found.kind === 'wait') return `wait for ${found.for}`;
  if (found.kind === 'promote') return `promote to ${found.to}`;
  return [found.event.type, found.event.cause ?? found.event.outcome].filter(Boolean).join(' ');
}

describe('the next move', () => {
  const blocked = changeAfter(evaluated({ blockers: [{ fingerprint: 'f', waivable: true }] }));
  const BLOCKED = [...OPEN_IN_STAGE, stopped('stage', 'blocked')];
  it.each([
    ['wait for delivery', IN_DEV, { uptake: 'on-its-way' }],
    ['SoakBegan', IN_DEV, {}],
    ['wait for soak', [...IN_DEV, soaked(59)], {}],
    ['promote to stage', [...IN_DEV, soaked(60)], {}],
    ['wait for delivery', [...IN_DEV, soaked(60)], { uptake: 'on-its-way' }],
    ['wait for turn', [...IN_DEV, soaked(60)], { behind: 7 }],
    ['PromotionStopped failed', [...IN_DEV, soaked(60)], { uptake: 'failed' }],
    ['PromotionStopped refused', IN_DEV, { uptake: undefined }],
    ['wait for people', [...IN_DEV, soaked(60), stopped('dev', 'drifted')], {}],
    ['PromotionEnded left-order', IN_DEV, { orders: [] }],
    ['PromotionEnded completed', [arrived('prod', 1), advanced('prod')], {}],
    ['PromotionEnded completed', IN_DEV, { original: fold(OPEN_IN_STAGE) }],
    ['SoakBegan', IN_DEV, { original: fold(OPEN_IN_STAGE, arrived('stage', 2)) }],
    ['SoakBegan', IN_DEV, { original: fold(OPEN_IN_STAGE, arrived('prod', 3)) }],
    ['PromotionStopped blocked', OPEN_IN_STAGE, { change: blocked }],
    ['PromotionStopped conflict', BLOCKED, { change: changeAfter(evaluated({ conflicts: ['P'] })) }],
    ['PromotionStopped withdrawn', BLOCKED, { change: changeAfter({ type: 'ChangeWithdrawn' }) }],
    ['wait for people', BLOCKED, { change: blocked }],
    ['wait for people', BLOCKED, { change: changeAfter() }],
    ['PromotionResumed', BLOCKED, { change: changeAfter(evaluated()) }],
    ['PromotionStopped reverted', [...BLOCKED, { type: 'PromotionReverted', cluster: 'dev', revert: 3 }], {}],
  ])('%#: is %s', (expected, history, more) => {
    expect(move(history, more)).toBe(expected);
  });
});

describe('resuming', () => {
  const resumed = (history) => [...history, ...resumePromotion(fold(history), orders)];

  it('starts the soak again after drift', () => {
    expect(move(resumed([...IN_DEV, soaked(60), stopped('dev', 'drifted')]))).toBe('SoakBegan');
  });

  it('proposes a rejected change anew, with no second soak', () => {
    expect(move(resumed([...OPEN_IN_STAGE, stopped('stage', 'rejected')]))).toBe('promote to stage');
  });

  it('undoes a cancellation, and counts none of its time as soak', () => {
    const cancelled = [...IN_DEV, soaked(60), ...cancelPromotion(fold(IN_DEV), { by: 'ana', text: '' })];
    expect([move(cancelled), move(resumed(cancelled))]).toEqual(['wait for people', 'SoakBegan']);
  });

  it('keeps a change that was promoted by hand in the meantime', () => {
    const history = [
      ...OPEN_IN_STAGE,
      stopped('stage', 'rejected'),
      { type: 'PromotionEnded', cluster: 'stage', outcome: 'cancelled' },
      { type: 'ChangePromoted', cluster: 'stage', change: 3, source: { cluster: 'dev', change: 1 } },
    ];
    expect(fold(resumed(history))).toMatchObject({ at: 'stage', steps: [{ change: 1 }, { change: 3 }] });
  });

  it('cannot bring back what was reverted where it began', () => {
    expect(() => resumed([...IN_DEV, stopped('dev', 'reverted')])).toThrow('no earlier cluster');
  });
});

describe('overtaking', () => {
  const later = { state: fold(IN_DEV), arrivals: { dev: 20 } };
  it.each([
    ['an earlier one that is open there', true, OPEN_IN_STAGE, 10],
    ['an earlier one that was rejected there', true, [...OPEN_IN_STAGE, stopped('stage', 'rejected')], 10],
    ['a later one', false, IN_DEV, 30],
    ['one of another policy', false, [arrived('dev', 1, ['Q']), advanced('dev')], 10],
    ['one that has merged there', false, [...OPEN_IN_STAGE, arrived('stage', 2)], 10],
    ['a reverted one', false, [...IN_DEV, stopped('dev', 'reverted')], 10],
  ])('waits for %s: %s', (_, waits, history, dev) => {
    expect(aheadOf(later, ['dev', 'stage'], [{ id: 1, state: fold(history), arrivals: { dev } }]) !== undefined).toBe(
      waits,
    );
  });
});
