import { z } from 'zod';
import { GroupName, Name } from '#contracts';

const GRANT_FORM =
  'must map each group to a list of admin, reviewer, member, viewer, reviewer@CLUSTER, viewer@CLUSTER or CLUSTER/TENANT';
const LOOPBACK = new Set(['localhost', '127.0.0.1', '[::1]']);

const grant = z.union([
  z.enum(['admin', 'reviewer', 'member', 'viewer']),
  z.templateLiteral([z.enum(['reviewer', 'viewer']), '@', Name]),
  z.templateLiteral([Name, '/', Name]),
]);
const grants = z.record(z.string(), z.union([grant.transform((one) => [one]), z.array(grant)]));

const groupMap = z.string().transform((text, context): ReadonlyMap<string, readonly string[]> => {
  try {
    const map = new Map<string, readonly string[]>();
    for (const [spelling, given] of Object.entries(grants.parse(JSON.parse(text)))) {
      const group = GroupName.parse(spelling);
      map.set(group, [...(map.get(group) ?? []), ...given]);
    }
    return map;
  } catch {
    context.addIssue(`${GRANT_FORM}, as in {"netops": ["admin"], "shop-team": ["prod/shop"]}`);
    return z.NEVER;
  }
});

const issuer = z.string().refine((text) => {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url?.protocol === 'https:' || (url?.protocol === 'http:' && LOOPBACK.has(url.hostname));
}, 'must be an https URL');

export const OidcEnvironment = z.object({
  TIERLINE_OIDC_ISSUER: issuer.optional(),
  TIERLINE_OIDC_CLIENT_ID: z.string().optional(),
  TIERLINE_OIDC_CLIENT_SECRET: z.string().optional(),
  TIERLINE_OIDC_SCOPES: z.string().optional(),
  TIERLINE_OIDC_USER_CLAIM: z.string().default('email'),
  TIERLINE_OIDC_GROUPS_CLAIM: z.string().default('groups'),
  TIERLINE_OIDC_GROUPS: groupMap.optional(),
});

export interface OidcSettings {
  readonly issuer: string;
  readonly clientId: string;
  readonly clientSecret?: string;
  /** Absent: the usual ones, with `groups` where the provider offers it. */
  readonly scopes?: string;
  readonly userClaim: string;
  readonly groupsClaim: string;
  readonly groups: ReadonlyMap<string, readonly string[]>;
}

/** Nothing, unless all three of the settings that have no default are given. */
export function oidcSettings(env: z.infer<typeof OidcEnvironment>): OidcSettings | undefined {
  const { TIERLINE_OIDC_ISSUER: issuer, TIERLINE_OIDC_CLIENT_ID: clientId, TIERLINE_OIDC_GROUPS: groups } = env;
  if (!issuer || !clientId || !groups) return undefined;
  return {
    issuer,
    clientId,
    clientSecret: env.TIERLINE_OIDC_CLIENT_SECRET,
    scopes: env.TIERLINE_OIDC_SCOPES,
    userClaim: env.TIERLINE_OIDC_USER_CLAIM,
    groupsClaim: env.TIERLINE_OIDC_GROUPS_CLAIM,
    groups,
  };
}
