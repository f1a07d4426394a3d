import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { z } from 'zod';
import { type CredentialEntry, readCredentials } from './git-credentials.ts';

/** All that `git` inherits. The database's address and the server's secrets are none of its business. */
const INHERITED =
  /^(?:PATH|HOME|TMPDIR|SSH_AUTH_SOCK|GIT_CONFIG_GLOBAL|GIT_SSL_CA(?:INFO|PATH)|(?:https?|all|no)_proxy)$/i;

const file = z.string().transform((path) => resolve(path));

const seconds = z
  .string()
  .regex(/^[1-9]\d{0,5}$/, 'must be a number of seconds')
  .transform(Number);

export const GitEnvironment = z.object({
  TIERLINE_GIT_CREDENTIALS: z
    .string()
    .transform((text, context) => readCredentials(text, (fault) => context.addIssue(fault)))
    .default([]),
  TIERLINE_GIT_CREDENTIALS_FILE: file.optional(),
  TIERLINE_GIT_SSH_KEY_FILE: file.optional(),
  TIERLINE_GIT_KNOWN_HOSTS_FILE: file.optional(),
  TIERLINE_GIT_COMMITTER: z
    .string()
    .regex(/^[^<>\p{Cc}]+ <[^<>\s]+>$/u, 'must be like Tierline <tierline@example.com>')
    .default('Tierline <tierline@localhost>'),
  TIERLINE_GIT_POLL_SECONDS: seconds.default(60),
  TIERLINE_GIT_ANSWER_SECONDS: seconds.default(30),
});

export interface GitSettings {
  readonly credentials: readonly CredentialEntry[];
  readonly credentialsFile?: string;
  readonly sshKeyFile?: string;
  readonly knownHostsFile?: string;
  readonly committer: string;
  readonly pollSeconds: number;
  readonly answerSeconds: number;
  readonly environment: NodeJS.ProcessEnv;
}

export function gitSettings(env: z.infer<typeof GitEnvironment>, environment: NodeJS.ProcessEnv): GitSettings {
  return {
    credentials: env.TIERLINE_GIT_CREDENTIALS,
    credentialsFile: env.TIERLINE_GIT_CREDENTIALS_FILE,
    sshKeyFile: env.TIERLINE_GIT_SSH_KEY_FILE,
    knownHostsFile: env.TIERLINE_GIT_KNOWN_HOSTS_FILE,
    committer: env.TIERLINE_GIT_COMMITTER,
    pollSeconds: env.TIERLINE_GIT_POLL_SECONDS,
    answerSeconds: env.TIERLINE_GIT_ANSWER_SECONDS,
    environment: Object.fromEntries(Object.entries(environment).filter(([name]) => INHERITED.test(name))),
  };
}

/** These only stop exports, and may yet be mounted, so they are no reason to refuse to start. */
export async function unreadableFiles(settings: GitSettings): Promise<string[]> {
  const files = {
    TIERLINE_GIT_CREDENTIALS_FILE: settings.credentialsFile,
    TIERLINE_GIT_SSH_KEY_FILE: settings.sshKeyFile,
    TIERLINE_GIT_KNOWN_HOSTS_FILE: settings.knownHostsFile,
  };
  const faults: string[] = [];
  for (const [variable, path] of Object.entries(files)) {
    if (path === undefined) continue;
    await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
      faults.push(`The file in ${variable} cannot be read (${code})`);
    });
  }
  return faults;
}
