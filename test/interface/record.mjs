// Records the interface of the build in the current folder, as the floor for later versions.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const isProse = (key, value) => ['description', 'summary'].includes(key) && typeof value === 'string';
const folder = join(import.meta.dirname, JSON.parse(readFileSync('package.json', 'utf8')).version);
const scripts = { openapi: 'scripts/openapi.mjs', commands: join(import.meta.dirname, 'print-commands.mjs') };

mkdirSync(folder, { recursive: true });
for (const [name, script] of Object.entries(scripts)) {
  const printed = JSON.parse(execFileSync(process.execPath, [script], { maxBuffer: Infinity }));
  const json = JSON.stringify(printed, (key, value) => (isProse(key, value) ? undefined : value));
  // `wx` refuses to record a version twice.
  writeFileSync(join(folder, `${name}.json.gz`), gzipSync(json, { level: 9 }), { flag: 'wx' });
}
