import { onceEnded, type Rulebook, type RuleRequirement, ruleRequirements, type Undoing } from '#domain';
import { type Edit, potentialOf } from '#engine';
import type { Granted } from '#generators';
import { policyId } from '#manifests';
import { defineTask } from '../../core/analysis/task.ts';
import type { RevisionRef } from '../../core/revisions/revisions.ts';
import { allUndoings } from '../changes/evaluation/after-grants.ts';

interface Input {
  readonly at: RevisionRef;
  /** What the grant's end would do. */
  readonly removal: Required<Edit>;
  readonly granted: Granted;
  readonly byHand: readonly Undoing[];
  readonly book: Rulebook;
}

/** What today's approval rules ask for keeping a grant open, also where another grant opens the same for now. */
export default defineTask(import.meta.url, async (input: Input, models): Promise<RuleRequirement[]> => {
  const { at, removal, granted, byHand, book } = input;
  const { state } = await models.at(at);
  const ids = new Set([...removal.put.map(policyId), ...removal.delete]);
  const put = state.policies.filter((policy) => ids.has(policyId(policy)));
  const alone = { put, delete: [...ids].filter((id) => !put.some((policy) => policyId(policy) === id)) };
  const { policies } = onceEnded(state.policies, {}, allUndoings(state, granted, byHand));
  const opened = {
    now: potentialOf(state, removal).closed,
    afterGrants: potentialOf({ ...state, policies }, alone).opened,
  };
  return ruleRequirements(opened, book, state);
});
