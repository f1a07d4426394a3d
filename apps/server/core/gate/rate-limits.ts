import { Injectable } from '@nestjs/common';
import { TokenBucket } from 'limiter';
import { LRUCache } from 'lru-cache';
import { type Actor, Refusal } from '#domain';
import { Config } from '../../platform/index.ts';

const BURST_SECONDS = 2;

/** Each process counts only the requests that it serves. */
@Injectable()
export class RateLimits {
  private readonly buckets = new LRUCache<string, TokenBucket>({ max: 50_000 });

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
    let bucket = this.buckets.get(payer);
    if (!bucket) {
      const bucketSize = perSecond * BURST_SECONDS;
      bucket = new TokenBucket({ bucketSize, tokensPerInterval: perSecond, interval: 'second' });
      bucket.content = bucketSize;
      this.buckets.set(payer, bucket);
    }
    if (bucket.tryRemoveTokens(1)) return;
    const happened = `The limit for ${payer} is ${perSecond} requests a second, and it has been reached.`;
    throw new Refusal('rate-limited', 'rate-limited', happened, 'Wait a second, and send requests more slowly.');
  }
}
