import { Redis, type SentinelConnectionOptions } from 'ioredis';
import type { SentinelSettings } from '../redis-settings.ts';

export const RECONNECT_MS = 1000;
const SENTINEL_TIMEOUT_MS = 3000;
/** To ioredis, this answer to an error means: connect again, and send the command again. */
const RECONNECT_AND_RESEND = 2;

const UNSUPPORTED = [
  {
    signs: [/^cluster_enabled:1/m],
    reason:
      'REDIS_URL leads to a Redis Cluster, which Tierline does not support. Use one primary, with or without Sentinel, or unset REDIS_URL to queue jobs in PostgreSQL.',
  },
  {
    signs: [/^\w+_mode:sentinel/m],
    reason:
      "REDIS_URL leads to a Sentinel. List those in TIERLINE_REDIS_SENTINELS, and give the master's name as the host of REDIS_URL.",
  },
  {
    // A job whose place in the queue was evicted keeps its id, and so would never run. The volatile policies can take
    // only locks, after which a job runs twice, as any may.
    signs: [/^maxmemory_policy:allkeys/m, /^maxmemory:[1-9]/m],
    reason:
      'The Redis at REDIS_URL may evict any key, which would leave jobs that never run. Set its maxmemory-policy to noeviction.',
  },
];

export function connectToRedis(url: string, sentinels?: SentinelSettings): Redis {
  return new Redis(url, {
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
    // A primary that has become a replica keeps its connections. A new one finds the new primary.
    reconnectOnError: ({ message }) => /READONLY|^UNBLOCKED/.test(message) && RECONNECT_AND_RESEND,
    ...(sentinels && throughSentinels(new URL(url), sentinels)),
  });
}

export async function requireSupported(redis: Redis): Promise<void> {
  const info = await redis.info();
  const fault = UNSUPPORTED.find(({ signs }) => signs.every((sign) => sign.test(info)));
  if (fault) throw new UnsupportedRedis(fault.reason);
}

export class UnsupportedRedis extends Error {}

function throughSentinels(url: URL, { addresses, password }: SentinelSettings): SentinelConnectionOptions {
  return {
    name: url.hostname,
    sentinels: [...addresses],
    sentinelPassword: password,
    sentinelCommandTimeout: SENTINEL_TIMEOUT_MS,
    sentinelRetryStrategy: () => RECONNECT_MS,
    // A primary that was cut off closes no connection, so only the Sentinels can say that it has been replaced.
    failoverDetector: true,
    ...(url.protocol === 'rediss:' && { enableTLSForSentinelMode: true, sentinelTLS: {} }),
  };
}
