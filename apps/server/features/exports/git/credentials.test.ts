import { expect, it } from 'vitest';
import { Config } from '../../../platform/config.ts';
import { credentialFor } from './credentials.ts';
import { gitHubApi, projectOf, repositoryOf } from './forge.ts';

const settings = (entries) => new Config({}, { TIERLINE_GIT_CREDENTIALS: entries }).git;
const ENTRIES = settings(`
  # The team's, and one repository's own.
  https://u:team@Git.Example.com/team\r
  https://u:own%2F@git.example.com:443/team/policies.git https://u:any@example.org`);

it.each([
  ['https://git.example.com/team/other.git', 'team'],
  ['https://git.example.com/team/policies', 'own/'],
  ['https://example.org/anything.git', 'any'],
  ['https://git.example.com/team-two/policies.git', undefined],
  ['https://git.example.com/team/../theirs/policies.git', undefined],
  ['http://git.example.com/team/policies.git', undefined],
  ['https://git.example.com:8443/team/policies.git', undefined],
  ['https://git.example.com.example.net/team/policies.git', undefined],
])('gives %s the token %s', async (url, token) => {
  expect((await credentialFor(ENTRIES, url))?.token).toBe(token);
});

it.each(['hunter2', 'https://hunter2@example.org', 'https://u:hunter2%@example.org'])(
  'refuses to start with the bad entry %s, and does not repeat it',
  (entry) => {
    expect(() => settings(`https://u:good@example.com ${entry}`)).toThrow(
      new Error(`The configuration is not valid:
  TIERLINE_GIT_CREDENTIALS must list entries like https://USER:TOKEN@HOST/PATH, and entry 2 is not one`),
    );
  },
);

it.each([
  'https://example.com/team/net/policies.git',
  'git@Example.com:team/net/policies.git',
  'ssh://git@example.com:2222/team/net/policies/',
])('finds the project of %s', (url) => {
  expect(projectOf(url)).toEqual({ origin: 'https://example.com', path: 'team/net/policies' });
});

it.each([
  ['git@github.com:team/policies.git', 'https://api.github.com'],
  ['ssh://git@ssh.github.com:443/team/policies.git', 'https://api.github.com'],
  ['acme@acme.ghe.com:team/policies.git', 'https://api.acme.ghe.com'],
  ['https://acme.ghe.com.example.com/team/policies', 'https://acme.ghe.com.example.com/api/v3'],
])("finds GitHub's API for %s", (url, api) => {
  expect(gitHubApi(projectOf(url).origin)).toBe(api);
});

it.each([
  ['https://example.com/team/policies', 'git@example.com:team/policies.git', true],
  ['/srv/policies.git/', 'file:///srv/policies.git', true],
  ['https://example.com/team/policies', 'https://example.org/team/policies', false],
  ['git://example.com/policies', 'git://example.org/policies', false],
])('takes %s and %s for one repository: %s', (one, other, isSame) => {
  expect(repositoryOf(one) === repositoryOf(other)).toBe(isSame);
});
