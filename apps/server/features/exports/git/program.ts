import { spawn } from 'node:child_process';
import { devNull } from 'node:os';
import type { Credential, GitSettings } from '../../../platform/index.ts';
import { ExportFailure } from '../export-failure.ts';
import { secretsOf } from './credentials.ts';

const TIMEOUT_MINUTES = 10;
const LONGEST_ERROR = 64 * 1024;

export type RunGit = (args: readonly [string, ...string[]], input?: string) => Promise<Buffer>;

/** The `git` program in the bare repository `dir`, set up to reach `url` and nothing else. No shell is involved. */
export function gitIn(dir: string, url: string, settings: GitSettings, credential?: Credential): RunGit {
  const env = { ...environmentFor(url, settings, credential), GIT_DIR: dir };
  return (args, input) =>
    new Promise((resolve, reject) => {
      const fail = (cause: string): void => reject(new ExportFailure(cause, secretsOf(credential)));
      // In a group of its own, so that a timeout also ends the ssh or the HTTP helper that it waits for.
      const child = spawn('git', args, { env, cwd: dir, detached: true });
      const limit = limitOf(args[0], settings);
      const timer = setTimeout(() => {
        fail(limit.cause);
        try {
          process.kill(-child.pid!);
        } catch {
          // It has just ended by itself.
        }
      }, limit.seconds * 1000).unref();

      const output: Buffer[] = [];
      let errors = '';
      child.stdout.on('data', (chunk: Buffer) => output.push(chunk));
      child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
        if (errors.length < LONGEST_ERROR) errors += chunk;
      });
      // If it stops reading, its exit code and its own words say why.
      child.stdin.on('error', () => undefined).end(input);
      child.on('error', ({ code }: NodeJS.ErrnoException) => fail(`The git program cannot be started (${code}).`));
      child.on('close', (code) => {
        clearTimeout(timer);
        if (code === 0) resolve(Buffer.concat(output));
        else fail(`git ${args[0]} failed: ${inOurWords(errors)}`);
      });
    });
}

/** Every export begins by listing a branch, which moves little data, so a host that hangs shows there and soon. */
function limitOf(command: string, { answerSeconds }: GitSettings): { seconds: number; cause: string } {
  return command === 'ls-remote'
    ? { seconds: answerSeconds, cause: `The Git host did not answer within ${answerSeconds} s.` }
    : { seconds: TIMEOUT_MINUTES * 60, cause: `git ${command} did not finish in ${TIMEOUT_MINUTES} minutes.` };
}

function inOurWords(errors: string): string {
  if (errors.includes('terminal prompts disabled')) {
    return 'the remote refused the credentials, or there are none for its address. Check TIERLINE_GIT_CREDENTIALS where the workers run.';
  }
  return errors.replace(/^(?:fatal|error): /gm, '');
}

function environmentFor(url: string, settings: GitSettings, credential?: Credential): NodeJS.ProcessEnv {
  // Given in the environment, since any user of the machine can read a process's arguments.
  const config = Object.entries({
    'core.hooksPath': devNull,
    'core.fsync': 'committed',
    'gc.autoDetach': 'false',
    // A redirect would carry the credential to another host.
    'http.followRedirects': 'false',
    'http.lowSpeedLimit': '1',
    'http.lowSpeedTime': '60',
    ...(credential && { [`http.${new URL(url).origin}.extraHeader`]: `Authorization: Basic ${credential.basic}` }),
  });
  return {
    GIT_CONFIG_GLOBAL: devNull,
    ...settings.environment,
    LC_ALL: 'C',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file',
    GIT_LITERAL_PATHSPECS: '1',
    GIT_SSH_VARIANT: 'ssh',
    GIT_SSH_COMMAND: sshCommand(settings),
    GIT_CONFIG_COUNT: String(config.length),
    ...Object.fromEntries(
      config.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${index}`, key],
        [`GIT_CONFIG_VALUE_${index}`, value],
      ]),
    ),
  };
}

function sshCommand({ sshKeyFile, knownHostsFile }: GitSettings): string {
  const options = [
    'BatchMode=yes',
    'StrictHostKeyChecking=yes',
    'ConnectTimeout=30',
    'ServerAliveInterval=20',
    ...(sshKeyFile ? [`IdentityFile="${sshKeyFile}"`, 'IdentitiesOnly=yes'] : []),
    ...(knownHostsFile ? [`UserKnownHostsFile="${knownHostsFile}"`] : []),
  ];
  return ['ssh', ...options.map((option) => `-o '${option.replaceAll("'", String.raw`'\''`)}'`)].join(' ');
}
