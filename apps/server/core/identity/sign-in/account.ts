// What an identity provider's claims say of a person.
import type { UserInfoResponse as Claims } from 'openid-client';
import { GroupName, UserName } from '#contracts';
import { Refusal } from '#domain';

export interface Account {
  readonly subject: string;
  readonly user: string;
  /** False for a login name that stands in for a missing or unverified address. */
  readonly verified: boolean;
  readonly groups: readonly string[];
}

/**
 * Entra has no address for a user without a mailbox, and Dex's OpenShift connector sends the login name as an unverified
 * one. Any other unverified address is only what someone typed.
 */
export function userIn(claims: Claims, claim: string): Pick<Account, 'user' | 'verified'> {
  const { email, preferred_username: login } = claims;
  const verified = claim !== 'email' || (Boolean(email) && String(claims.email_verified) !== 'false');
  if (!verified && email && email !== login) throw noUserName(`The address ${email} is marked as unverified.`);

  const value = verified ? claims[claim] : login;
  if (typeof value !== 'string') throw noUserName(`The identity provider sent no ${claim} claim.`);
  // Only ASCII is folded: the lower case of the Kelvin sign is "k", which would make two people one.
  const name = UserName.safeParse(value.replace(/[A-Z]/g, (letter) => letter.toLowerCase()));
  if (!name.success) throw noUserName(`${value} cannot be a user name. ${name.error.issues[0]!.message}.`);
  return { user: name.data, verified };
}

function noUserName(happened: string): Refusal {
  const remedy = 'Mend the account at the identity provider, or name another claim in TIERLINE_OIDC_USER_CLAIM.';
  return new Refusal('forbidden', 'no-user-name', happened, remedy);
}

export function groupsIn(claim: unknown): string[] {
  return [claim].flat().flatMap((group) => GroupName.safeParse(group).data ?? []);
}

/** Past 200 groups, Entra leaves the claim out and says so. That is not the same as having none. */
export function omitsGroups(claims: Claims, claim: string): boolean {
  return !(claim in claims) && (claim in Object(claims['_claim_names']) || 'hasgroups' in claims);
}
