import type { ExplanationQuery } from '#contracts';
import { bindingRules, explain, nameOfRule } from '#engine';
import type { EndpointSet, Explanation, Touch } from '#engine';
import { seesPolicy } from './disclosure.ts';
import type { ModelView } from './view.ts';

/** For the caller's own endpoints: it sees all their connections, but not others' policies and labels behind them. */
export function explainFor(
  view: ModelView,
  endpoints: EndpointSet,
  { endpoint, limit }: ExplanationQuery,
): Explanation {
  const { model, reader, policies } = view;
  if (!reader) return explain(model, endpoint, limit);
  const explanation = explain(model, endpoint, limit, {
    policies: policies.map(({ manifest }) => manifest),
    namespaces: reader.namespaces,
    knowsNamespace: (name) => view.knowsNamespace(name),
  });
  return { ...explanation, policies: discloseTouches(view, endpoints, explanation.policies) };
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
