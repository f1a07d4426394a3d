import { type Actor, type GrantState, scopeOf } from '#domain';
import { isAsked } from '../../core/access/involvement.ts';
import { unknownGrant } from '../../core/grants/log.ts';

/** A grant that the caller has no part in gets the same answer as one that does not exist. */
export function requireVisible(caller: Actor, grant: GrantState): GrantState {
  const scope = scopeOf(caller, grant.cluster);
  if (scope.everything || grant.namespaces.some((namespace) => scope.namespaces.has(namespace))) return grant;
  if (isAsked(caller, grant.cluster, grant.lastRuled ?? [])) return grant;
  throw unknownGrant(grant.id);
}
