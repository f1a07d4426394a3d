import { readFile } from 'node:fs/promises';
import type { Credential, CredentialEntry, GitSettings } from '../../../platform/index.ts';
import { asFolder, readCredentials } from '../../../platform/index.ts';
import { ExportFailure } from '../export-failure.ts';

/**
 * The credential whose scheme, host and port are those of the address, and whose path covers it most closely. The
 * operator binds each to its host, so an admin who sets another address cannot have it sent there. The file is read
 * every time, which lets a short-lived token be renewed with no restart.
 */
export async function credentialFor(settings: GitSettings, address: string): Promise<Credential | undefined> {
  if (!/^https?:/.test(address)) return undefined;
  const { origin, pathname } = new URL(address);
  const [closest] = [...settings.credentials, ...(await inFile(settings))]
    .filter((entry) => entry.origin === origin && asFolder(pathname).startsWith(entry.folder))
    .sort((a, b) => b.folder.length - a.folder.length);
  return closest?.credential;
}

/** Every encoding in which a Git server could echo the credential. */
export function secretsOf(credential: Credential | undefined): string[] {
  return credential ? [credential.basic, credential.token] : [];
}

async function inFile({ credentialsFile }: GitSettings): Promise<CredentialEntry[]> {
  if (!credentialsFile) return [];
  const text = await readFile(credentialsFile, 'utf8').catch(({ code }: NodeJS.ErrnoException) => {
    throw new ExportFailure(`The file in TIERLINE_GIT_CREDENTIALS_FILE cannot be read (${code}).`);
  });
  return readCredentials(text, (fault) => {
    throw new ExportFailure(`The file in TIERLINE_GIT_CREDENTIALS_FILE ${fault}.`);
  });
}
