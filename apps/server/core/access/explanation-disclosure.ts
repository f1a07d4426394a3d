import { bindingRules, describeSelector, splitCriteriaOf, nameOfRule } from '#engine';
import type { EndpointSet, Explanation, Exposure, Touch } from '#engine';
import { isNamespaceName } from '#manifests';
import { seesPolicy } from './disclosure.ts';
import type { ModelView } from './model-view.ts';

/** For the caller's own endpoints: it sees all their connections, but not others' policies and labels behind them. */
export function discloseExplanation(view: ModelView, endpoints: EndpointSet, explanation: Explanation): Explanation {
  if (view.scope.everything) return explanation;
  return {
    ...explanation,
    policies: discloseTouches(view, endpoints, explanation.policies),
    exposure: discloseExposure(view, explanation.exposure),
  };
}

function discloseTouches({ model, scope }: ModelView, endpoints: EndpointSet, touches: readonly Touch[]): Touch[] {
  const binding = bindingRules(model, endpoints);
  return touches.flatMap((touch): Touch | [] => {
    const { policy, tier } = touch;
    if (seesPolicy(scope, policy)) return touch;
    const rules = binding.filter((rule) => rule.policy === policy);
    const subject = touch.subject.filter((direction) => rules.some((rule) => rule.direction === direction));
    const peerIn = touch.peerIn.filter((name) => rules.some((rule) => nameOfRule(rule).rule === name));
    return subject.length + peerIn.length > 0 ? { policy, tier, subject, isolates: [], peerIn } : [];
  });
}

/** The labels that a new pod would need may come from anyone's policy. Only those that the caller wrote are told. */
function discloseExposure(view: ModelView, exposure: readonly Exposure[]): Exposure[] {
  const own = view.model.policies.filter(({ id }) => seesPolicy(view.scope, id)).map(({ manifest }) => manifest);
  const written = new Set(splitCriteriaOf(own).selections.map(({ podSelector }) => describeSelector(podSelector)));
  return exposure.flatMap((entry) => {
    if (entry.podSelector !== undefined && !written.has(entry.podSelector)) return [];
    const namespaces = entry.namespaces?.filter((name) => !isNamespaceName(name) || view.knowsNamespace(name));
    return namespaces?.length === 0 ? [] : { ...entry, namespaces };
  });
}
