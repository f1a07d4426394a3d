import { durationMs } from '#domain';

/** The milliseconds in a lifetime such as `90d`. `never` is infinite. */
export function lifetimeMs(lifetime: string): number {
  return lifetime === 'never' ? Infinity : durationMs(lifetime);
}

export function expiryAfter(lifetime: string): string | undefined {
  const ms = lifetimeMs(lifetime);
  return ms === Infinity ? undefined : new Date(Date.now() + ms).toISOString();
}
