import { readdir } from 'node:fs/promises';
import { FIRST_ADMIN, issueToken, SYSTEM_USER, users } from '#domain';
import { Blobs, EventStore, Storage } from '#event-store';
import type { Config } from '../../platform/index.ts';
import { UPCASTERS } from '../upcasters.ts';
import { expiryAfter } from './lifetime.ts';
import { newToken, newTokenId, putCredential } from './secrets.ts';

/** Long enough to issue a lasting token with, in the ordinary way. */
const LIFETIME = '1d';

export interface Recovery {
  readonly id: string;
  readonly user: string;
  readonly token: string;
  readonly expiresAt?: string;
}

/** Issues an admin token straight into the log. Being able to open the data is the proof of being its operator. */
export async function recoverAdmin(config: Config): Promise<Recovery> {
  // Opening a mistyped folder would make a new database there, and a token that opens nothing.
  if (!config.databaseUrl && (await readdir(config.dataDir).catch(() => [])).length === 0) {
    throw new Error(`There is no Tierline data in ${config.dataDir}. Give the server's --data, or set DATABASE_URL.`);
  }
  const storage = await Storage.open(config);
  try {
    const token = newToken();
    const grant = {
      tokenId: newTokenId(),
      role: 'admin' as const,
      source: 'recovery' as const,
      issuers: [],
      credential: await putCredential(new Blobs(storage.db), token),
      expiresAt: expiryAfter(LIFETIME),
    };
    await new EventStore(storage.db, UPCASTERS).decide({ actor: SYSTEM_USER }, users, FIRST_ADMIN, (admin) =>
      issueToken(admin, FIRST_ADMIN, grant),
    );
    return { id: grant.tokenId, user: FIRST_ADMIN, token, expiresAt: grant.expiresAt };
  } finally {
    await storage.close();
  }
}
