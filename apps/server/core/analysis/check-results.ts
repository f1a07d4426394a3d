// Linting and proving take seconds on a large cluster, and every page asks for them, so both are kept with the model.
import { checkGuarantees, type Finding, type GuaranteeResult, lint } from '#checks';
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
  findings?: readonly Finding[];
  guarantees?: readonly GuaranteeResult[];
}

const cache = new WeakMap<Compiled, Kept>();

export function findingsOf({ compiled, view }: ViewedRevision, tenants: Ownership): Finding[] {
  const kept = keptFor(compiled, tenants);
  kept.findings ??= lint(compiled.model, checkContext(compiled, tenants));
  return discloseFindings(view.scope, kept.findings);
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
