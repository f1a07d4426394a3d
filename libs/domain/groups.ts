import type { GroupMembership, Signer } from './actor.ts';
import { Refusal } from './refusal.ts';
import { unknownUser, type User, type UserEvent } from './user.ts';

export function groupsOf({ groups }: User): string[] {
  return groups.map(({ group }) => group);
}

/** The identity provider vouches for a person, so its groups do not count for a token that an admin issued in their name. */
export function groupsOpenTo({ issuers }: Signer, groups: readonly GroupMembership[]): GroupMembership[] {
  return groups.filter(({ addedBy }) => addedBy.length > 0 || issuers.length === 0);
}

/** Makes a user's groups those that the identity provider names. One that an admin gave is now the provider's word. */
export function recordGroups(user: User, name: string, groups: readonly string[]): UserEvent[] {
  const known = new Set(user.groups.flatMap(({ group, addedBy }) => (addedBy.length === 0 ? group : [])));
  const joined = [...new Set(groups)].filter((group) => !known.has(group));
  const left = groupsOf(user).filter((group) => !groups.includes(group));
  return groupsChanged(name, joined, left, []);
}

/** Additions and removals, not a whole list, so that two admins' edits do not undo each other. */
export interface GroupEdit {
  readonly add?: readonly string[];
  readonly remove?: readonly string[];
}

export function editGroups(user: User, name: string, { add = [], remove = [] }: GroupEdit, by: Signer): UserEvent[] {
  if (!user.exists) throw unknownUser(name);
  const held = groupsOf(user);
  // Someone who mistypes a name must not be left believing that access was taken away.
  const absent = remove.find((group) => !held.includes(group));
  if (absent !== undefined) {
    throw new Refusal(
      'conflict',
      'not-in-group',
      `${name} is not in group ${absent}. Nothing was changed.`,
      'See their groups with `tierline user list`.',
    );
  }
  const joined = [...new Set(add)].filter((group) => !held.includes(group));
  if (joined.length > 0 && user.subject !== undefined) {
    throw new Refusal(
      'conflict',
      'groups-from-sign-on',
      `${name} uses single sign-on, so the identity provider says which groups they are in.`,
      'Add them to the group there. It counts from their next sign-in.',
    );
  }
  const holders = [...by.issuers, by.user];
  if (joined.length > 0 && holders.includes(name)) {
    throw new Refusal(
      'forbidden',
      'self-admission',
      `A group can approve changes, so ${name} cannot be put in one with a token that ${name} has held.`,
      'Ask another admin, or join the group at the identity provider.',
    );
  }
  return groupsChanged(name, joined, [...new Set(remove)], holders);
}

function groupsChanged(user: string, joined: string[], left: string[], by: readonly string[]): UserEvent[] {
  if (joined.length + left.length === 0) return [];
  return [{ type: 'GroupsChanged', user, joined: joined.sort(), left: left.sort(), by }];
}
