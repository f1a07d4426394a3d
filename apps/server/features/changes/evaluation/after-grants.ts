import { namespaceOf, onceEnded, type Undoing } from '#domain';
import { type Edit, type Potential, potentialOf, type State } from '#engine';
import type { Granted } from '#generators';
import { policyId } from '#manifests';

/** What an edit opens once the grants in force have ended. */
export function openedAfterGrants(
  state: State,
  edit: Required<Edit>,
  granted: Granted,
  byHand: readonly Undoing[],
): Potential['opened'] {
  const undoings = allUndoings(state, granted, byHand);
  if (undoings.length === 0) return [];
  const lasting = onceEnded(state.policies, edit, undoings);
  return potentialOf({ ...state, policies: lasting.policies }, lasting.edit).opened;
}

/** Whether admins and reviewers approve an edit whatever it opens. */
export function isPlatforms(edit: Required<Edit>): boolean {
  return [...edit.put.map(policyId), ...edit.delete].some((id) => namespaceOf(id) === undefined);
}

/** Those of the grants that people wrote, and the deletion of what Tierline wrote for the others. */
export function allUndoings(state: State, { grants, keeping }: Granted, byHand: readonly Undoing[]): Undoing[] {
  const written = new Set([...grants.flatMap(({ policies }) => policies), ...keeping]);
  if (written.size === 0) return [...byHand];
  const deletions = state.policies
    .map((after) => ({ policy: policyId(after), after }))
    .filter(({ policy }) => written.has(policy));
  return [...byHand, ...deletions];
}
