import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, readFile, symlink } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { beforeAll, expect, it } from 'vitest';
import { CLUSTER, np, yamlOf } from '../libs/checks/testing/cluster.ts';
import { runCli, tempDir } from './support/index.ts';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const CLOSED = np('closed');

// Only what the library itself needs is linked, so it would fail to load if it reached for the server's packages.
const DEPENDENCIES = ['@exodus/bytes', 'fastest-levenshtein', 'ipaddr.js', 'js-yaml', 'safe-stable-stringify', 'zod'];

const PROGRAM = `
import { diff, lint, load, matrix, trace, type Verdict } from 'tierline';

const before = await load(['cluster.yaml']);
const after = await load(['cluster.yaml', ${JSON.stringify(CLOSED)}], { profile: 'ovn-kubernetes' });
const traced = await trace(after, { from: 'shop/web', to: 'shop/db', protocol: 'TCP', port: 5432 });
export const verdict: Verdict = traced.verdict;
// @ts-expect-error If the types were missing, anything would pass.
export const wrong: number = traced.verdict;
console.log(JSON.stringify([
  traced,
  await matrix(after),
  await matrix(after, { count: true }),
  await diff(before, after),
  await lint(await load(['cluster.yaml', 'closed.yaml']), { before }),
]));
`;

let dir: string;
const run = (program, ...args) => promisify(execFile)(program, args, { cwd: dir, maxBuffer: 1 << 26 });

beforeAll(async () => {
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [], skipLibCheck: false };
  dir = await tempDir({
    'package.json': '{"type": "module"}',
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['main.ts'] }),
    'main.ts': PROGRAM,
    'cluster.yaml': yamlOf(CLUSTER),
    'closed.yaml': yamlOf([CLOSED]),
  });
  const installed = join(dir, 'node_modules/tierline');
  await mkdir(installed, { recursive: true });
  const { stdout } = await run('npm', 'pack', ROOT, '--ignore-scripts', '--silent');
  await run('tar', '-xzf', stdout.trim().split('\n').at(-1), '-C', installed, '--strip-components=1');
  const { dependencies } = JSON.parse(await readFile(join(installed, 'package.json'), 'utf8'));
  for (const name of Object.keys(dependencies).filter((it) => DEPENDENCIES.includes(it))) {
    const link = join(dirname(installed), name);
    await mkdir(dirname(link), { recursive: true });
    const candidates = createRequire(import.meta.url)
      .resolve.paths(name)
      .map((folder) => join(folder, name));
    await symlink(candidates.find(existsSync), link);
  }
});

it('type-checks from the packed package, and gives what the commands print', async () => {
  await run(process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'));
  const results = JSON.parse((await run(process.execPath, 'main.js')).stdout);
  expect(results[0].verdict).toBe('deny');

  const printed = [
    'trace -f cluster.yaml -f closed.yaml --from shop/web --to shop/db --port 5432',
    'matrix -f cluster.yaml -f closed.yaml',
    'matrix -f cluster.yaml -f closed.yaml --count',
    'diff --before cluster.yaml --after cluster.yaml --after closed.yaml',
    'lint --before cluster.yaml -f cluster.yaml -f closed.yaml',
  ].map(async (line) => {
    const args = line.split(' ').map((word) => (word.endsWith('.yaml') ? join(dir, word) : word));
    return JSON.parse((await runCli([...args, '-o', 'json'])).stdout.replaceAll(`${dir}/`, ''));
  });
  expect(results).toEqual(await Promise.all(printed));
});
