import { compare, editBetween, type Impact, propose } from '#engine';
import { type Compiled, differOnlyInPolicies } from './pool/models.ts';

/** From one revision to any other. Where only policies differ, no model has to be compiled again. */
export function impactBetween(before: Compiled, after: Compiled): Impact {
  const [was, is] = [before.model.state, after.model.state];
  return differOnlyInPolicies(before, after)
    ? propose(before.model, editBetween(was.policies, is.policies))
    : compare(was, is);
}
