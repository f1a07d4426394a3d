import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { CommandError } from '../terminal/failure.ts';

export interface Credentials {
  readonly server: string;
  readonly token: string;
}

export function configFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'tierline');
}

export function credentialsFile(): string {
  return join(configFolder(), 'credentials.json');
}

/** The environment first, then what `tierline login` saved. */
export async function findCredentials(): Promise<Credentials> {
  const { TIERLINE_SERVER, TIERLINE_TOKEN } = process.env;
  if (TIERLINE_SERVER && TIERLINE_TOKEN) return checkedCredentials(TIERLINE_SERVER, TIERLINE_TOKEN);

  const saved = await readSaved();
  const server = TIERLINE_SERVER || saved?.server;
  if (!server) throw new CommandError('No server is set. Run `tierline login SERVER`, or set TIERLINE_SERVER.');
  // A saved token goes only to the server that it was saved for.
  const token = TIERLINE_TOKEN || (saved?.server === serverAddress(server) ? saved.token : undefined);
  if (!token) {
    throw new CommandError(
      `There is no token for ${serverAddress(server)}. Run \`tierline login\`, or set TIERLINE_TOKEN.`,
    );
  }
  return checkedCredentials(server, token);
}

export function checkedCredentials(server: string, token: string): Credentials {
  // Left to `fetch`, the complaint about a bad header would quote the token.
  if (!/^[ -~]+$/.test(token.trim())) {
    throw new CommandError('The token is empty, or has characters that no token has. Copy it again.');
  }
  return { server: serverAddress(server), token: token.trim() };
}

export async function saveCredentials(credentials: Credentials): Promise<void> {
  const file = credentialsFile();
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  // Writing in place would keep the mode of a file that is already there.
  const draft = `${file}.${randomUUID()}`;
  await writeFile(draft, `${JSON.stringify(credentials, null, 2)}\n`, { mode: 0o600 });
  await rename(draft, file);
}

export async function forgetCredentials(): Promise<void> {
  await rm(credentialsFile(), { force: true });
}

async function readSaved(): Promise<Credentials | undefined> {
  try {
    const { server, token } = JSON.parse(await readFile(credentialsFile(), 'utf8')) as Partial<Credentials>;
    if (typeof server === 'string' && typeof token === 'string') return { server, token };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
  }
  throw new CommandError(`${credentialsFile()} cannot be read. Run \`tierline login SERVER\` to write it again.`);
}

function serverAddress(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new CommandError(`The server's address must look like https://tierline.example.com, not "${text}".`);
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}
