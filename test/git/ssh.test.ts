import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { Repository } from '../../apps/server/features/exports/git/repository.ts';
import { Config } from '../../apps/server/platform/config.ts';
import { tempDir } from '../support/index.ts';
import { Remote } from './remote.ts';

const SSHD = '/usr/sbin/sshd';

it('pushes over SSH with a key from a file, and only to a known host', async ({ skip }) => {
  skip(!existsSync(SSHD), 'sshd is not installed');
  skip(userInfo().uid === 0 && !existsSync('/run/sshd'), 'sshd needs the folder /run/sshd when it runs as root');
  skip(/nologin|false/.test(userInfo().shell ?? ''), 'this account cannot log in');
  const [remote, dir] = [await Remote.create(), await tempDir()];
  const secrets = join(dir, "the worker's secrets");
  await mkdir(secrets);
  const [hostKey, key, knownHosts] = [join(dir, 'host'), join(secrets, 'key'), join(secrets, 'known hosts')];
  for (const path of [hostKey, key]) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', path]);
  await writeFile(join(dir, 'allowed'), await readFile(`${key}.pub`));
  await writeFile(
    join(dir, 'config'),
    `HostKey ${hostKey}\nAuthorizedKeysFile ${dir}/allowed\nAuthenticationMethods publickey\nStrictModes no\n`,
  );
  const listener = createServer((socket) => {
    const sshd = spawn(SSHD, ['-i', '-f', join(dir, 'config')], { stdio: ['pipe', 'pipe', 'ignore'] });
    socket.on('error', () => sshd.kill()).pipe(sshd.stdin.on('error', () => socket.destroy()));
    sshd.stdout.pipe(socket);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void listener.close());
  const { port } = listener.address() as AddressInfo;

  const env = { PATH: process.env.PATH, TIERLINE_GIT_SSH_KEY_FILE: key, TIERLINE_GIT_KNOWN_HOSTS_FILE: knownHosts };
  const { git: settings } = new Config({}, env);
  const url = `ssh://${userInfo().username}@127.0.0.1:${port}${remote.path}`;
  const repository = await Repository.open(join(dir, 'copy'), url, settings);
  await expect(repository.fetch('main')).rejects.toThrow('Host key verification failed');

  await writeFile(knownHosts, `[127.0.0.1]:${port} ${await readFile(`${hostKey}.pub`, 'utf8')}`);
  const commit = await repository.commit(
    { message: 'First\n', put: new Map([['a', 'b']]), remove: [] },
    settings.committer,
  );
  await repository.push(commit, 'main');
  expect(await repository.fetch('main')).toBe(commit);
  expect(await remote.files()).toEqual(['a']);
});
