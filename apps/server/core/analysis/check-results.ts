// Linting and proving take seconds on a large cluster, and every page asks for them, so both are kept with the model.
import { caveatsOf, lint, withCaveats, type Lint, type State } from '#analysis';
import { checkGuarantees, type GuaranteeResult } from '#checks';
import { memo } from '#engine';
import { discloseFindings } from '../access/disclosure.ts';
import { checkContext } from './checking.ts';
import type { Compiled } from './pool/models.ts';
import type { ViewedRevision } from './revision-task.ts';
import type { Ownership } from './revision-queries.ts';

export interface WithTenants {
  readonly tenants: Ownership;
}

interface Kept {
  readonly ownership: string;
  lint?: Lint;
  guarantees?: readonly GuaranteeResult[];
}

const cache = new WeakMap<Compiled, Kept>();

/** With `before`, only what is new since then. */
export function lintOf({ compiled, state, view }: ViewedRevision, tenants: Ownership, before?: State): Lint {
  const run = (): Lint => lint(state, { ...checkContext(compiled, tenants), before });
  const whole = before ? run() : (keptFor(compiled, tenants).lint ??= run());
  if (view.scope.everything) return whole;
  return withCaveats({ findings: discloseFindings(view.scope, whole.findings) }, caveatsOf(state, view));
}

/** The cluster's own guarantees are written in labels, so a tenant is given only those that it stated. */
export function guaranteesOf({ compiled, view: { scope } }: ViewedRevision, tenants: Ownership): GuaranteeResult[] {
  const kept = keptFor(compiled, tenants);
  kept.guarantees ??= checkGuarantees(compiled.model, checkContext(compiled, tenants).guarantees ?? []);
  return kept.guarantees.filter(({ tenant }) => scope.everything || scope.tenants.includes(tenant ?? ''));
}

function keptFor(compiled: Compiled, tenants: Ownership): Kept {
  const ownership = JSON.stringify(tenants);
  if (cache.get(compiled)?.ownership !== ownership) cache.delete(compiled);
  return memo(cache, compiled, () => ({ ownership }));
}
