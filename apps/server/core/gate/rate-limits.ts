import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { type Actor, Refusal } from '#domain';
import { Config } from '../../platform/index.ts';

const BURST_SECONDS = 2;

interface Bucket {
  readonly requests: number;
  readonly at: number;
}

/** Token buckets, one set to a process. */
@Injectable()
export class RateLimits {
  private readonly buckets = new LRUCache<string, Bucket>({ max: 50_000 });

  constructor(private readonly config: Config) {}

  /** A tenant's members share one allowance, so more users or tokens do not buy it a larger share. */
  chargeActor({ user, memberships }: Actor): void {
    this.charge(`user ${user}`, this.config.userRateLimit);
    for (const { cluster, tenant } of memberships)
      this.charge(`tenant ${cluster}/${tenant}`, this.config.tenantRateLimit);
  }

  chargeStranger(address: string): void {
    this.charge(`address ${address}`, this.config.tenantRateLimit);
  }

  private charge(payer: string, perSecond: number): void {
    const at = performance.now();
    const burst = perSecond * BURST_SECONDS;
    const before = this.buckets.get(payer) ?? { requests: burst, at };
    const requests = Math.min(burst, before.requests + ((at - before.at) / 1000) * perSecond);
    if (requests < 1) {
      throw new Refusal(
        'rate-limited',
        'rate-limited',
        `The limit for ${payer} is ${perSecond} requests a second, and it has been reached.`,
        'Wait a second, and send requests more slowly.',
      );
    }
    this.buckets.set(payer, { requests: requests - 1, at });
  }
}
