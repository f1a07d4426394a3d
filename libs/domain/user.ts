import type { Role } from './actor.ts';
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

/** A user's place in a group. Whoever gave it could have given it to an account of their own. */
export interface GroupMembership {
  readonly group: string;
  readonly addedBy: readonly string[];
}

export type UserEvent = { readonly user: string } & (
  | { readonly type: 'UserCreated' }
  | { readonly type: 'UserLinked'; readonly subject: string }
  | { readonly type: 'UserRemoved' }
  | GroupsChanged
  | { readonly type: 'RoleGranted'; readonly role: Role }
  | { readonly type: 'RoleRevoked'; readonly role: Role }
  | ({ readonly type: 'TokenIssued' } & TokenGrant)
  | { readonly type: 'TokenRevoked'; readonly tokenId: string }
);

export interface User {
  readonly exists: boolean;
  readonly roles: readonly Role[];
  readonly groups: readonly GroupMembership[];
  /** Those not revoked. */
  readonly tokens: readonly Pick<TokenGrant, 'tokenId' | 'role' | 'source'>[];
  /** The identity provider's own, unchanging name for this user. */
  readonly subject?: string;
}

const NOBODY: User = { exists: false, roles: [], groups: [], tokens: [] };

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
        return {
          ...user,
          groups: [
            ...user.groups.filter(({ group }) => !event.left.includes(group) && !event.joined.includes(group)),
            ...event.joined.map((group) => ({ group, addedBy: event.by })),
          ],
        };
      case 'RoleGranted':
        return { ...user, roles: [...user.roles, event.role] };
      case 'RoleRevoked':
        // The role's tokens end for good: granting it again revives none of them.
        return {
          ...user,
          roles: user.roles.filter((role) => role !== event.role),
          tokens: user.tokens.filter(({ role }) => role !== event.role),
        };
      case 'TokenIssued': {
        const { tokenId, role, source } = event;
        return { ...user, tokens: [...user.tokens, { tokenId, role, source }] };
      }
      case 'TokenRevoked':
        return { ...user, tokens: user.tokens.filter(({ tokenId }) => tokenId !== event.tokenId) };
    }
  },
};

export function unknownUser(name: string): Refusal {
  return new Refusal(
    'not-found',
    'unknown-user',
    `There is no user named ${name}.`,
    'Check the name with `tierline user list`. A user is created with their first token or single sign-on.',
  );
}

/** Also creates the user and grants the role, where that is still to do. */
export function issueToken(user: User, name: string, grant: TokenGrant): UserEvent[] {
  const events: UserEvent[] = user.exists ? [] : [{ type: 'UserCreated', user: name }];
  if (!user.roles.includes(grant.role)) events.push({ type: 'RoleGranted', user: name, role: grant.role });
  return [...events, { type: 'TokenIssued', user: name, ...grant }];
}

export function revokeToken(user: User, name: string, tokenId: string): UserEvent[] {
  return user.tokens.some((token) => token.tokenId === tokenId) ? [{ type: 'TokenRevoked', user: name, tokenId }] : [];
}

export function revokeRole(user: User, name: string, { role, by }: { role: Role; by: string }): UserEvent[] {
  if (!user.exists) throw unknownUser(name);
  if (role === 'admin' && by === name) throw selfDemotion();
  if (!user.roles.includes(role)) {
    throw new Refusal(
      'not-found',
      'role-not-held',
      `${name} does not have the ${role} role.`,
      'See their roles with `tierline user list`.',
    );
  }
  return [{ type: 'RoleRevoked', user: name, role }];
}

export function removeUser(user: User, name: string, by: string): UserEvent[] {
  if (!user.exists) throw unknownUser(name);
  if (by === name) throw selfDemotion();
  return [{ type: 'UserRemoved', user: name }];
}

/** Makes a user's roles those that the identity provider's groups give, no more and no fewer. */
export function followProvider(user: User, name: string, subject: string, roles: readonly Role[]): UserEvent[] {
  if (name === FIRST_ADMIN || name === SYSTEM_USER || (user.subject !== undefined && user.subject !== subject)) {
    throw new Refusal(
      'forbidden',
      'name-taken',
      `The name ${name} belongs to another account.`,
      'If that account is no longer used, ask an admin to remove its user.',
    );
  }
  if (roles.length === 0 && user.subject === undefined) return [];

  const events: UserEvent[] = user.exists ? [] : [{ type: 'UserCreated', user: name }];
  if (user.subject === undefined) events.push({ type: 'UserLinked', user: name, subject });
  for (const role of user.roles) if (!roles.includes(role)) events.push({ type: 'RoleRevoked', user: name, role });
  for (const role of roles) if (!user.roles.includes(role)) events.push({ type: 'RoleGranted', user: name, role });
  return events;
}

function selfDemotion(): Refusal {
  return new Refusal(
    'conflict',
    'self-demotion',
    'You cannot take away your own admin role: nobody might be left to run this server.',
    'Ask another admin to do it.',
  );
}
