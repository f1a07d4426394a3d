import { createHash, randomBytes } from 'node:crypto';
import type { Blobs, Transaction } from '#event-store';
import { BLOBS } from '../upcasters.ts';

export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** The prefix lets a secret scanner know a leaked token. */
export function newToken(): string {
  return `tl_${newSecret()}`;
}

export function newTokenId(): string {
  return randomBytes(8).toString('hex');
}

export function digestOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

/**
 * Keeps a token's digest, and returns the name that an event knows it by. The audit trail shows events, and
 * TIERLINE_ADMIN_TOKEN may be guessable: the salt keeps a reader from testing guesses against that name.
 */
export function putCredential(blobs: Blobs, token: string): Promise<string> {
  return blobs.put(BLOBS.credential, { digest: digestOf(token), salt: newSecret() });
}

export async function readDigest(blobs: Blobs, credential: string, tx?: Transaction): Promise<string> {
  return (await blobs.get<{ digest: string }>(BLOBS.credential, credential, tx)).digest;
}
