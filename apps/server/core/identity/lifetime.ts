const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** The milliseconds in a lifetime such as `90d`. `never` is infinite. */
export function lifetimeMs(lifetime: string): number {
  const unit = UNIT_MS[lifetime.slice(-1)];
  return unit ? Number.parseInt(lifetime, 10) * unit : Infinity;
}

export function expiryAfter(lifetime: string): string | undefined {
  const ms = lifetimeMs(lifetime);
  return ms === Infinity ? undefined : new Date(Date.now() + ms).toISOString();
}
