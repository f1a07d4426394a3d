import type { Policy } from '#manifests';
import { isSamePolicy, mergePolicy } from '../change/three-way.ts';

/** One policy before and after a change; undefined where it does not exist. */
export interface PolicyForms {
  readonly before: Policy | undefined;
  readonly after: Policy | undefined;
}

/**
 * The same edit on another cluster's form of the policy; nothing if that has it already. Where the two clash, the edit
 * keeps the base that it had. That is not the cluster's form, so the change is in conflict until someone rebases it.
 */
export function carryEdit(edit: PolicyForms, present: Policy | undefined): PolicyForms | undefined {
  const { policy, clashes } = mergePolicy({ base: edit.before, mine: edit.after, theirs: present });
  if (clashes.length > 0) return edit;
  return isSamePolicy(policy, present) ? undefined : { before: present, after: policy };
}
