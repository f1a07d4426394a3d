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

it('takes nothing from the variables that Kubernetes sets for Services', () => {
  const links = ['TIERLINE', 'TIERLINE_REDIS', 'REDIS'].flatMap((service) =>
    Object.entries({
      PORT: 'tcp://10.96.0.7:80',
      PORT_80_TCP: 'tcp://10.96.0.7:80',
      PORT_80_TCP_ADDR: '10.96.0.7',
      PORT_80_TCP_PORT: '80',
      PORT_80_TCP_PROTO: 'tcp',
      SERVICE_HOST: '10.96.0.7',
      SERVICE_PORT: '80',
      SERVICE_PORT_HTTP: '80',
    }).map(([name, value]) => [`${service}_${name}`, value]),
  );
  expect(new Config({}, Object.fromEntries(links))).toMatchObject({ port: 8080, warnings: [] });
});

it.each([
  ['TIERLINE_PUBLC_URL', 'TIERLINE_PUBLIC_URL'],
  ['TIERLINE_DATABASE_URL', 'DATABASE_URL'],
  ['TIERLINE_WEBHOOK_SECRETS', 'TIERLINE_WEBHOOK_SECRET'],
  ['TEIRLINE_PORT', 'TIERLINE_PORT'],
  ['tierline_host', 'TIERLINE_HOST'],
  ['DATABASE_URI', 'DATABASE_URL'],
])('starts with %s, and asks whether that is %s', (name, meant) => {
  expect(new Config({}, { [name]: 'secret' }).warnings).toEqual([
    `${name} is not a setting, and is ignored. Did you mean ${meant}?`,
  ]);
});

it("warns of an unknown variable and a secret without its prefix, and not of other programs' variables", () => {
  const quiet = {
    TIERLINE_TOKEN: 'a',
    TIERLINE_WEBHOOK_SECRET_A: 'whsec_YQ==',
    HOME: '/',
    DATABASE_URL,
    DATABASE_URI: 'a',
  };
  expect(new Config({}, { ...quiet, TIERLINE_COLOUR_SCHEME: 'a', TIERLINE_WEBHOOK_SECRET: 'bare' }).warnings).toEqual([
    'TIERLINE_COLOUR_SCHEME is not a setting, and is ignored.',
    expect.stringContaining('TIERLINE_WEBHOOK_SECRET does not start with whsec_'),
  ]);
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

it('reads the addresses of Sentinels, which need a REDIS_URL', () => {
  const TIERLINE_REDIS_SENTINELS = 'one, two:5000,[::1]:5001';
  expect(new Config({}, { TIERLINE_REDIS_SENTINELS, REDIS_URL: 'redis://main' }).sentinels?.addresses).toEqual([
    { host: 'one', port: 26379 },
    { host: 'two', port: 5000 },
    { host: '::1', port: 5001 },
  ]);
  expect(() => new Config({}, { TIERLINE_REDIS_SENTINELS })).toThrow('needs a REDIS_URL');
  expect(() => new Config({}, { TIERLINE_REDIS_SENTINELS: 'redis://one' })).toThrow('must list addresses');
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
