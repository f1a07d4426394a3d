// Bundles the dashboard into dist/apps/web, unless its sources are unchanged or TIERLINE_SKIP_WEB is set.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { ROOT, run, whenChanged } from './project.mjs';

const SOURCES = join(ROOT, 'apps/web');
const OUTPUT = join(ROOT, 'dist/apps/web');

function filesIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

function bundle() {
  const vite = dirname(createRequire(import.meta.url).resolve('vite/package.json'));
  run(process.execPath, [join(vite, 'bin/vite.js'), 'build', SOURCES, '--logLevel', 'warn']);
  // The server sends these as they are. Browsers accept Brotli only over HTTPS and on loopback.
  for (const file of filesIn(OUTPUT).filter((name) => /\.(?:js|css)$/.test(name))) {
    const content = readFileSync(file);
    writeFileSync(`${file}.br`, brotliCompressSync(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 6 } }));
    writeFileSync(`${file}.gz`, gzipSync(content));
  }
}

if (!process.env.TIERLINE_SKIP_WEB) {
  const sources = [...filesIn(SOURCES), ...filesIn(join(ROOT, 'libs'))];
  whenChanged([join(ROOT, 'package-lock.json'), ...sources], join(OUTPUT, '.stamp'), bundle);
}
