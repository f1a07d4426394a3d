import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { packagePath } from '#event-store';
import { Config, Environment } from './config.ts';
import { unreadableFiles } from './git-settings.ts';
import { Log } from './log.ts';

const DATABASE_URL = 'postgresql://tierline:database-password@db/tierline';

it('listens on loopback, with every role, unless told otherwise', () => {
  expect(new Config({}, { DATABASE_URL: '', TIERLINE_HOST: ' ' })).toMatchObject({
    host: '127.0.0.1',
    port: 8080,
    roles: new Set(['api', 'projector', 'worker']),
    databaseUrl: undefined,
  });
});

it('prefers an option to its variable', () => {
  const config = new Config({ port: '0', role: 'api, worker' }, { TIERLINE_PORT: '9', DATABASE_URL });
  expect(config).toMatchObject({ port: 0, roles: new Set(['api', 'worker']) });
});

it('names every bad setting as it was given, and never its value', () => {
  expect(() => new Config({ port: '80x' }, { REDIS_URL: 'http://:password@redis', TIERLINE_ROLE: 'web,db' })).toThrow(
    new Error(`The configuration is not valid:
  --port must be from 0 to 65535
  TIERLINE_ROLE must list some of api, projector, worker
  REDIS_URL must be a URL like redis://:password@host:6379`),
  );
});

it.each([
  [{ role: 'api' }, '--role needs DATABASE_URL'],
  [{ host: '' }, '--host must not be empty'],
])('refuses %j', (options, reason) => {
  expect(() => new Config(options, {})).toThrow(reason);
});

it('blames the variable when a role without a database came from there', () => {
  expect(() => new Config({}, { TIERLINE_ROLE: 'api' })).toThrow('TIERLINE_ROLE needs DATABASE_URL');
});

it('finds the files for Git that cannot be read', async () => {
  const { git } = new Config(
    {},
    {
      TIERLINE_GIT_CREDENTIALS_FILE: packagePath('package.json'),
      TIERLINE_GIT_SSH_KEY_FILE: packagePath('no-such-key'),
      TIERLINE_GIT_KNOWN_HOSTS_FILE: packagePath('docs'),
    },
  );
  expect(await unreadableFiles(git)).toEqual([
    'The file in TIERLINE_GIT_SSH_KEY_FILE cannot be read (ENOENT)',
    'The file in TIERLINE_GIT_KNOWN_HOSTS_FILE cannot be read (EISDIR)',
  ]);
  expect(await unreadableFiles(new Config({}, {}).git)).toEqual([]);
});

it('has every setting documented', () => {
  const page = readFileSync(packagePath('docs/configuration.md'), 'utf8');
  expect(Object.keys(Environment.shape).filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

it('keeps its secrets out of the log', () => {
  const lines: string[] = [];
  const config = new Config({}, { TIERLINE_ADMIN_TOKEN: 'admin-"token"-for-tests' });
  const log = new Log(config, { write: (line) => lines.push(line) });
  const err = Object.assign(new Error(`Cannot reach ${DATABASE_URL}`), { command: ['auth', 'redis-password'] });
  log.error({ err, headers: { authorization: 'Bearer user-token' } }, `Bad value ${config.adminToken}`);
  expect(JSON.parse(lines[0]!)).toMatchObject({
    msg: 'Bad value [hidden]',
    err: { message: 'Cannot reach postgresql://[hidden]@db/tierline' },
  });
  expect(lines[0]).not.toMatch(/password|user-token/);
});

it('does not garble the log for an admin token that is short enough to be a part of any line', () => {
  const lines: string[] = [];
  new Log(new Config({}, { TIERLINE_ADMIN_TOKEN: 't' }), { write: (line) => lines.push(line) }).info({}, 'Started');
  expect(JSON.parse(lines[0]!).msg).toBe('Started');
});
