import { type Actor, scopeOf, seesNamespace, unknownRequest } from '#domain';

interface Located {
  readonly cluster: string;
  readonly namespaces: readonly string[];
}

/** A request that the caller has no part in gets the same answer as one that does not exist. */
export function requireVisible<Found extends Located>(
  caller: Actor,
  id: number,
  request: Found | undefined | null,
): Found {
  const scope = request && scopeOf(caller, request.cluster);
  if (scope && (scope.everything || request.namespaces.some((namespace) => seesNamespace(scope, namespace))))
    return request;
  throw unknownRequest(id);
}
