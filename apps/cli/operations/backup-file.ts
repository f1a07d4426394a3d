import { existsSync } from 'node:fs';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { CommandError } from '../terminal/failure.ts';

export function requireNew(file: string): void {
  if (file === '-') throw new CommandError('A backup goes to a file, so that one cut short is never kept. Name one.');
  if (existsSync(file))
    throw new CommandError(`${file} already exists, and a backup never overwrites. Name a new file.`);
}

/** The file gets its name only once all of it is on disk. Gives its size. */
export async function saveBackup(file: string, content: AsyncIterable<Uint8Array>): Promise<number> {
  const draft = `${file}.${process.pid}.partial`;
  const handle = await open(draft, 'w', 0o600).catch((error: NodeJS.ErrnoException) => {
    throw new CommandError(`Cannot write ${file} (${error.code}). Check that its folder exists and can be written to.`);
  });
  try {
    await writeFile(handle, content);
    await handle.sync();
    await rename(draft, file);
    return (await handle.stat()).size;
  } finally {
    await handle.close();
    await rm(draft, { force: true });
  }
}

export async function openBackup(file: string): Promise<Readable> {
  if (file === '-') return process.stdin;
  const handle = await open(file).catch((error: NodeJS.ErrnoException) => {
    throw new CommandError(`Cannot read ${file} (${error.code}). Name a file that \`tierline backup\` wrote.`);
  });
  return handle.createReadStream();
}
