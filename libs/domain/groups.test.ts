import { expect, it } from 'vitest';
import { editGroups, groupsOf, recordGroups } from './groups.ts';
import { users } from './user.ts';

const ADMIN = { user: 'admin', issuers: [] };
const after = (user, events) => events.reduce((state, event) => users.evolve(state, event), user);
const dev = after(users.initial, [{ type: 'UserCreated', user: 'dev' }]);
const inSecurity = after(dev, editGroups(dev, 'dev', { add: ['security'] }, ADMIN));

it('records the groups of a sign-in only when they change', () => {
  const first = after(dev, recordGroups(dev, 'dev', ['b', 'a', 'a']));
  expect(groupsOf(first)).toEqual(['a', 'b']);
  expect(recordGroups(first, 'dev', ['a', 'b'])).toEqual([]);
  expect(recordGroups(first, 'dev', ['b', 'c'])).toMatchObject([{ joined: ['c'], left: ['a'] }]);
});

it('remembers who put a user in a group, until the identity provider says the same', () => {
  expect(inSecurity.groups).toEqual([{ group: 'security', addedBy: ['admin'] }]);
  const signedOn = after(inSecurity, recordGroups(inSecurity, 'dev', ['security']));
  expect(signedOn.groups).toEqual([{ group: 'security', addedBy: [] }]);
  expect(after(inSecurity, recordGroups(inSecurity, 'dev', [])).groups).toEqual([]);
});

it.each([
  ['self-admission', dev, { add: ['security'] }, { user: 'dev', issuers: [] }],
  ['self-admission', dev, { add: ['security'] }, { user: 'second-admin', issuers: ['dev'] }],
  ['groups-from-sign-on', { ...dev, subject: 'sub' }, { add: ['security'] }, ADMIN],
  ['not-in-group', inSecurity, { remove: ['securty'] }, ADMIN],
  ['unknown-user', users.initial, { add: ['security'] }, ADMIN],
])('refuses an edit with %s', (code, user, edit, by) => {
  expect(() => editGroups(user, 'dev', edit, by)).toThrow(expect.objectContaining({ code }));
});

it('lets an admin take someone out of a group before their next sign-in', () => {
  const linked = { ...inSecurity, subject: 'sub' };
  expect(after(linked, editGroups(linked, 'dev', { remove: ['security'] }, ADMIN)).groups).toEqual([]);
});
