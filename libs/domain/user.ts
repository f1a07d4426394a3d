import type { GroupMembership, Role } from './actor.ts';
import { Refusal } from './refusal.ts';

export const FIRST_ADMIN = 'admin';
/** Stands for Tierline itself in the history, so nobody may take the name. */
export const SYSTEM_USER = 'system';

/** How a token came to be. A single sign-on has a token too, with no secret, for its session to rest on. */
export const TOKEN_SOURCES = ['issued', 'first-start', 'environment', 'recovery', 'single-sign-on'] as const;
export type TokenSource = (typeof TOKEN_SOURCES)[number];

export interface TokenGrant {
  readonly tokenId: string;
  readonly role: Role;
  readonly source: TokenSource;
  readonly issuers: readonly string[];
  /** The blob that holds the secret's digest. */
  readonly credential?: string;
  /** An agent's or a collector's cluster. */
  readonly cluster?: string;
  /** Given if it acts in these clusters only. */
  readonly clusters?: readonly string[];
  readonly label?: string;
  readonly expiresAt?: string;
}

interface GroupsChanged {
  readonly type: 'GroupsChanged';
  readonly joined: readonly string[];
  readonly left: readonly string[];
  /** The admin who did it, and whoever could have acted as them. Empty when the identity provider said so. */
  readonly by: readonly string[];
}

/** A role, for one cluster or else for all. */
export interface HeldRole {
  readonly role: Role;
  readonly cluster?: string;
}

export type UserEvent = { readonly user: string } & (
  | { readonly type: 'UserCreated' }
  | { readonly type: 'UserLinked'; readonly subject: string }
  | { readonly type: 'UserRemoved' }
  | GroupsChanged
  | ({ readonly type: 'RoleGranted' } & HeldRole)
  | ({ readonly type: 'RoleRevoked' } & HeldRole)
  | ({ readonly type: 'TokenIssued' } & TokenGrant)
  | { readonly type: 'TokenRevoked'; readonly tokenId: string }
);

export interface User {
  readonly exists: boolean;
  /** Those that they hold in every cluster. */
  readonly roles: readonly Role[];
  readonly clusterRoles: readonly Required<HeldRole>[];
  readonly groups: readonly GroupMembership[];
  /** Those not revoked. */
  readonly tokens: readonly Pick<TokenGrant, 'tokenId' | 'role' | 'source' | 'clusters'>[];
  /** The identity provider's own, unchanging name for this user. */
  readonly subject?: string;
}

const NOBODY: User = { exists: false, roles: [], clusterRoles: [], groups: [], tokens: [] };

export const users = {
  name: 'user',
  initial: NOBODY,
  evolve(user: User, event: UserEvent): User {
    switch (event.type) {
      case 'UserCreated':
        return { ...user, exists: true };
      case 'UserLinked':
        return { ...user, subject: event.subject };
      case 'UserRemoved':
        return NOBODY;
      case 'GroupsChanged':
        return { ...user, groups: groupsAfter(user.groups, event) };
      case 'RoleGranted': {
        const { role, cluster } = event;
        return cluster === undefined
          ? { ...user, roles: [...user.roles, role] }
          : { ...user, clusterRoles: [...user.clusterRoles, { role, cluster }] };
      }
      case 'RoleRevoked':
        return {
          ...user,
          roles: user.roles.filter((role) => !isSame({ role }, event)),
          clusterRoles: user.clusterRoles.filter((held) => !isSame(held, event)),
          tokens: user.tokens.flatMap((token) => tokenWithout(token, event) ?? []),
        };
      case 'TokenIssued': {
        const { tokenId, role, source, clusters } = event;
        return { ...user, tokens: [...user.tokens, { tokenId, role, source, clusters }] };
      }
      case 'TokenRevoked':
        return { ...user, tokens: user.tokens.filter(({ tokenId }) => tokenId !== event.tokenId) };
    }
  },
};

export function groupsAfter(
  groups: readonly GroupMembership[],
  { joined, left, by }: GroupsChanged,
): GroupMembership[] {
  return [
    ...groups.filter(({ group }) => !left.includes(group) && !joined.includes(group)),
    ...joined.map((group) => ({ group, addedBy: by })),
  ];
}

export function unknownUser(name: string): Refusal {
  return new Refusal(
    'not-found',
    'unknown-user',
    `There is no user named ${name}.`,
    'Check the name with `tierline user list`. A user is created with their first token or single sign-on.',
  );
}

export function heldRoles({ roles, clusterRoles }: User): HeldRole[] {
  return [...roles.map((role) => ({ role })), ...clusterRoles];
}

/** Whether the user has a role in a cluster, be it for all clusters or for that one. */
export function hasRoleIn(user: User, role: Role, cluster: string): boolean {
  return user.roles.includes(role) || user.clusterRoles.some((held) => isSame(held, { role, cluster }));
}

/** As `reviewer`, or `reviewer@dev` for one cluster. */
export function roleName({ role, cluster }: HeldRole): string {
  return cluster === undefined ? role : `${role}@${cluster}`;
}

/** The reverse of `roleName`, for a name that has been validated. */
export function roleNamed(name: string): HeldRole {
  const [role, cluster] = name.split('@') as [Role, string?];
  return { role, ...(cluster && { cluster }) };
}

function isSame(one: HeldRole, other: HeldRole): boolean {
  return one.role === other.role && one.cluster === other.cluster;
}

type Reach = Pick<TokenGrant, 'role' | 'clusters'>;

/** The roles that a token rests on and that the user lacks. */
export function rolesLacking(user: User, { role, clusters }: Reach): HeldRole[] {
  return without(clusters?.map((cluster) => ({ role, cluster })) ?? [{ role }], heldRoles(user));
}

function without(roles: readonly HeldRole[], others: readonly HeldRole[]): HeldRole[] {
  return roles.filter((held) => !others.some((other) => isSame(held, other)));
}

/** What is left of a token once a role is revoked. The loss is for good: granting the role again revives nothing. */
export function tokenWithout<Token extends Reach>(token: Token, { role, cluster }: HeldRole): Token | undefined {
  if (token.role !== role) return token;
  if (!token.clusters) return cluster === undefined ? undefined : token;
  const clusters = token.clusters.filter((it) => it !== cluster);
  return clusters.length > 0 ? { ...token, clusters } : undefined;
}

/** Also creates the user, if need be. */
export function grantRoles(user: User, name: string, roles: readonly HeldRole[]): UserEvent[] {
  const created: UserEvent[] = user.exists ? [] : [{ type: 'UserCreated', user: name }];
  const granted = without(roles, heldRoles(user));
  return [...created, ...granted.map((held): UserEvent => ({ type: 'RoleGranted', user: name, ...held }))];
}

/** Also creates the user and grants the role, where that is still to do. */
export function issueToken(user: User, name: string, grant: TokenGrant): UserEvent[] {
  return [...grantRoles(user, name, rolesLacking(user, grant)), { type: 'TokenIssued', user: name, ...grant }];
}

export function revokeToken(user: User, name: string, tokenId: string): UserEvent[] {
  return user.tokens.some((token) => token.tokenId === tokenId) ? [{ type: 'TokenRevoked', user: name, tokenId }] : [];
}

/** Without a cluster, it takes the role wherever they hold it. */
export function revokeRole(user: User, name: string, { role, cluster, by }: HeldRole & { by: string }): UserEvent[] {
  if (!user.exists) throw unknownUser(name);
  if (role === 'admin' && by === name) throw selfDemotion();
  // Taking `reviewer@dev` from someone who reviews everywhere would seem to have done something.
  if (cluster !== undefined && user.roles.includes(role)) {
    throw new Refusal(
      'conflict',
      'role-held-everywhere',
      `${name} has the ${role} role in every cluster. Nothing was changed.`,
      'Take the whole role, then give it again for the clusters that they are to keep.',
    );
  }
  const taken = heldRoles(user).filter((held) => held.role === role && (cluster ?? held.cluster) === held.cluster);
  if (taken.length === 0) {
    throw new Refusal(
      'not-found',
      'role-not-held',
      `${name} does not have the ${roleName({ role, cluster })} role.`,
      'See their roles with `tierline user list`.',
    );
  }
  return revoked(name, taken);
}

function revoked(user: string, roles: readonly HeldRole[]): UserEvent[] {
  return roles.map((held) => ({ type: 'RoleRevoked', user, ...held }));
}

export function removeUser(user: User, name: string, by: string): UserEvent[] {
  if (!user.exists) throw unknownUser(name);
  if (by === name) throw selfDemotion();
  return [{ type: 'UserRemoved', user: name }];
}

/** Makes a user's roles those that the identity provider's groups give, no more and no fewer. */
export function followProvider(user: User, name: string, subject: string, roles: readonly HeldRole[]): UserEvent[] {
  if (name === FIRST_ADMIN || name === SYSTEM_USER || (user.subject !== undefined && user.subject !== subject)) {
    throw new Refusal(
      'forbidden',
      'name-taken',
      `The name ${name} belongs to another account.`,
      'If that account is no longer used, ask an admin to remove its user.',
    );
  }
  if (roles.length === 0 && user.subject === undefined) return [];

  const linked: UserEvent[] = user.subject === undefined ? [{ type: 'UserLinked', user: name, subject }] : [];
  return [...grantRoles(user, name, roles), ...linked, ...revoked(name, without(heldRoles(user), roles))];
}

function selfDemotion(): Refusal {
  return new Refusal(
    'conflict',
    'self-demotion',
    'You cannot take away your own admin role: nobody might be left to run this server.',
    'Ask another admin to do it.',
  );
}
