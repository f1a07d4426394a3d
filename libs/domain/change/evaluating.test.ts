import { describe, expect, it } from 'vitest';
import {
  approved,
  BASIS,
  emergency,
  evaluated,
  outcome,
  proposal,
  revised,
  submitted,
  waived,
} from '../testing/changes.ts';
import { specify } from '../testing/specification.ts';
import { changeOfTerms, nextDigest, recordEvaluation, shownOf } from './evaluating.ts';
import { changes, statusOf } from './state.ts';

const given = specify(changes);
const error = (fingerprint) => ({ blockers: [{ fingerprint, waivable: true }] });

const OWN = 'NetworkPolicy/shop/monitoring';
const warning = (more = {}) => ({
  rule: 'allow-all',
  severity: 'warning',
  policy: OWN,
  field: 'spec.ingress[0]',
  ...more,
});
const OTHERS = warning({ policy: 'NetworkPolicy/blog/a' });
const TERMS = {
  potential: 'potential-1',
  needs: [{ kind: 'outside', count: 1, later: true }],
  findings: [warning(), OTHERS],
};

describe('an agreement', () => {
  it.each([
    [{ potential: 'potential-2' }, 'potential-changed'],
    [{ needs: [{ kind: 'outside', count: 2 }] }, 'needs-changed'],
    [{ findings: [warning({ severity: 'error' })] }, 'new-finding'],
    [{ findings: [warning({ field: 'spec.ingress[1]' })] }, 'new-finding'],
    [{ findings: [warning({ policy: 'NetworkPolicy/blog/b' })] }, 'new-finding'],
    [{ needs: [{ kind: 'outside', count: 1 }] }, undefined],
    [{ findings: [] }, undefined],
    [{ findings: [warning(), warning()] }, undefined],
    [{ findings: [warning({ rule: 'unmatched-selector' })] }, undefined],
    [{ findings: [warning({ rule: 'unmatched-selector', severity: 'error' })] }, 'new-finding'],
    [{ findings: [warning({ message: 'More pods', fingerprint: 'another' })] }, undefined],
    [{ findings: [{ ...OTHERS, field: 'spec.ingress[1]' }] }, undefined],
    [{ findings: [warning({ rule: 'priority-band', severity: 'info' })] }, undefined],
  ])('after %j: %s', (now, cause) => {
    expect(changeOfTerms(TERMS, { ...TERMS, ...now }, proposal().edits)).toBe(cause);
  });

  it('does not cover a second error of the same kind and place', () => {
    const broken = warning({ rule: 'guarantee-broken', severity: 'error' });
    const [one, two] = [[broken], [broken, broken]].map((findings) => ({ ...TERMS, findings }));
    expect(changeOfTerms(one, two, proposal().edits)).toBe('new-finding');
    expect(changeOfTerms(two, one, proposal().edits)).toBeUndefined();
  });

  it('keeps its digest until it lapses, even on the same terms', () => {
    const { state } = given(submitted(), evaluated());
    const [shown] = shownOf(state, 5);
    expect(nextDigest(state, TERMS, [{ shown, lapse: undefined }])).toBe('digest-1');
    const second = nextDigest(state, TERMS, [{ shown, lapse: 'relabelled' }]);
    const third = nextDigest(given(submitted(), evaluated({ digest: second })).state, TERMS, [
      { shown, lapse: 'relabelled' },
    ]);
    expect(new Set(['digest-1', second, third]).size).toBe(3);
  });
});

describe('evaluating again', () => {
  const evaluate =
    (more, lapses = {}, began = { version: 1, evaluations: 1 }) =>
    (change) => {
      const validities = shownOf(change, 7).map((shown) => ({ shown, lapse: lapses[shown.revision] }));
      return recordEvaluation(change, { began, basis: { ...BASIS, revision: 8 }, outcome: outcome(more), validities });
    };
  const ready = given(submitted(), evaluated(), approved('reviewer'));

  it('records nothing when the outcome is the same', () => ready.when(evaluate({})).thenRecords());

  it('keeps approvals that stand', () => {
    expect(statusOf(ready.when(evaluate({ report: 'another' })).thenRecords('ChangeEvaluated'))).toBe('approved');
  });

  it('dismisses approvals and an emergency that do not', () => {
    const change = given(submitted(), evaluated(), approved('reviewer'), emergency())
      .when(evaluate({ digest: 'digest-2' }, { 5: 'potential-changed' }))
      .thenRecords('ChangeEvaluated', 'ApprovalsDismissed', 'EmergencyLapsed');
    expect(statusOf(change)).toBe('in-review');
  });

  it('judges each approval by what it was given to', () => {
    const { approvals } = given(submitted(), evaluated(), approved('early'), { ...approved('late'), shownAt: 6 })
      .when(evaluate({ digest: 'digest-2' }, { 6: 'relabelled' }))
      .thenRecords('ChangeEvaluated', 'ApprovalsDismissed');
    expect(approvals.map(({ by }) => by.user)).toEqual(['early']);
  });

  it('judges an approval that came in meanwhile by what was shown last', () => {
    const validities = [{ shown: { revision: 4, report: 'report' }, lapse: 'relabelled' }];
    const finished = { began: ready.state, basis: BASIS, outcome: outcome({ digest: 'digest-2' }), validities };
    ready.when((change) => recordEvaluation(change, finished)).thenRecords('ChangeEvaluated', 'ApprovalsDismissed');
  });

  it('dismisses everything when it fails', () => {
    ready
      .when(evaluate({ report: undefined, failure: 'No time' }))
      .thenRecords('ChangeEvaluated', 'ApprovalsDismissed');
  });

  it('keeps a waiver only while its finding stays the same, and nothing has widened it', () => {
    const spec = given(submitted(), evaluated(error('f1')), waived('f1'));
    spec.when(evaluate({ digest: 'digest-2', ...error('f1') })).thenRecords('ChangeEvaluated');
    spec
      .when(evaluate({ digest: 'digest-2', ...error('f1') }, { 7: 'relabelled' }))
      .thenRecords('ChangeEvaluated', 'WaiversLapsed');
    const change = spec.when(evaluate(error('f2'))).thenRecords('ChangeEvaluated', 'WaiversLapsed');
    expect(statusOf(change)).toBe('blocked');
  });

  it("ignores a result that comes after another job's, or for an older version", () => {
    ready.when(evaluate({ digest: 'digest-0' }, {}, { version: 1, evaluations: 0 })).thenRecords();
    given(submitted(), revised('shop-dev'))
      .when(evaluate({}, {}, { version: 1, evaluations: 0 }))
      .thenRecords();
  });
});
