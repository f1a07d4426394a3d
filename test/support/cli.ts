import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { configHome } from './files.ts';

/** TEST_PROGRAM names another build's main.js, such as a release's. */
const PROGRAM = process.env.TEST_PROGRAM ?? fileURLToPath(new URL('../../dist/apps/cli/main.js', import.meta.url));
const SETTINGS = /^(TIERLINE_|DATABASE_URL$|REDIS_URL$)/;
/** A test's process ends before optimised code would pay, and making that code takes nearly half of its CPU time. */
const UNOPTIMISED = ['--no-opt', '--liftoff-only'];

export type Env = Record<string, string | undefined>;

/** Starts the built program, blind to the developer's own Tierline settings. */
export function spawnCli(args: string[], env: Env = {}) {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !SETTINGS.test(name)));
  return spawn(process.execPath, [...UNOPTIMISED, PROGRAM, ...args], {
    env: { ...inherited, XDG_CONFIG_HOME: configHome, ...env },
  });
}

export async function runCli(args: string[], { env, input }: { env?: Env; input?: string } = {}) {
  const child = spawnCli(args, env);
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code: code as number, stdout, stderr };
}
