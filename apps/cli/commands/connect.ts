import type { Client } from '../client/index.ts';

/** Loads the API client on first use, so that offline commands start without it. */
export async function connect(): Promise<Client> {
  return (await import('../client/index.ts')).connect();
}
