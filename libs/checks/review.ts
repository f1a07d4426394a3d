import { compare, type Impact, type Model } from '#engine/internal';
import { type PolicyDiagnostic, readObjects } from '#manifests';
import type { Change, Check, CheckInput } from './check.ts';
import { splitCriteriaFor, type CheckContext } from './context.ts';
import { editedPolicies, subjectsOfEdit } from './edited.ts';
import type { Finding } from './finding.ts';
import { introduced } from './introduced.ts';
import { inputForModel } from './lint.ts';
import { report } from './report.ts';
import { breaksGuarantee, guaranteeBroken } from './rules/guarantee-broken.ts';
import { finderFor, type Reader } from './tenant-view.ts';

/** Reviews one change for a reader, or for the platform team. `wanted` picks the checks to run. */
export type Reviewer = (reader?: Reader, wanted?: (check: Check) => boolean) => Finding[];

/** The findings that a change introduces, each cut down to the part that was not there before. */
export function reviewChange(impact: Impact, context: CheckContext = {}): Finding[] {
  return reviewerOf(impact, context)(context.reader);
}

/** As `reviewChange` would tell, without its other checks. */
export function newlyBreaksGuarantee(impact: Impact, context: CheckContext): boolean {
  return reviewerOf(impact, context)(undefined, (check) => check === guaranteeBroken).some(breaksGuarantee);
}

export function reviewerOf(impact: Impact, context: CheckContext): Reviewer {
  const fine = refined(impact, context);
  return reviewerWithin(fine, context, fine.before.topology === fine.after.topology);
}

/** With `policiesOnly`, the checks look only at what the edited policies can touch. The findings are the same. */
export function reviewerWithin(impact: Impact, context: CheckContext, policiesOnly: boolean): Reviewer {
  const { takenOver = [] } = context;
  const change: Change = { impact, edited: new Set([...editedPolicies(impact), ...takenOver]), policiesOnly };
  const { faultsBefore: faults = faultsHeldBy(impact.before, context), duplicatesBefore: duplicates } = context;
  const before = inputForChange(
    impact.before,
    { ...context, faults, duplicates, namespaceless: context.namespacelessBefore },
    change,
  );
  const after = inputForChange(impact.after, context, change);
  const exportedBefore = { ...before, policies: before.policies.filter(({ id }) => !takenOver.includes(id)) };
  return (reader, wanted = () => true) => {
    const [findAll, findAfter] = [finderFor(before, reader), finderFor(after, reader)];
    const findBefore: typeof findAll = (check) =>
      check.ofExport ? finderFor(exportedBefore, reader)(check) : findAll(check);
    return report(after, { ...context, reader }, (check) =>
      wanted(check) ? introduced(impact, findAfter(check), () => findBefore(check)) : [],
    );
  };
}

function refined(impact: Impact, context: CheckContext): Impact {
  const { before, after } = impact;
  const extra = splitCriteriaFor(after, context);
  const criteria = { selections: [], portNames: [], addressSets: [], ...extra };
  const fits = [...new Set([before.topology, after.topology])].every((topology) => topology.fits(criteria));
  return fits ? impact : compare(before.state, after.state, extra);
}

function inputForChange(model: Model, context: CheckContext, change: Change): CheckInput {
  const whole = { ...inputForModel(model, context), change };
  if (!change.policiesOnly) return whole;
  const editedIn = (side: Model): CheckInput['policies'] =>
    [...change.edited].sort().flatMap((id) => side.policy(id) ?? []);
  const versions = [...editedIn(change.impact.before), ...editedIn(change.impact.after)];
  return {
    ...whole,
    policies: editedIn(model),
    subjects: subjectsOfEdit(change.impact, change.edited),
    adminTiers: versions.some(({ tier }) => tier !== 'network'),
  };
}

/** A cluster may hold a policy with a fault that leaves it one meaning. Whoever edits another part did not make it. */
function faultsHeldBy(model: Model, { faults = [] }: CheckContext): readonly PolicyDiagnostic[] {
  const held = [...new Set(faults.map(({ policy }) => policy))].flatMap((id) => model.policy(id)?.manifest ?? []);
  return readObjects(held, 'before').faults;
}
