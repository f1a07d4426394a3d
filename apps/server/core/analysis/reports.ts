import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Review } from '#checks';
import type { Impact } from '#contracts';
import type { ChangeContent, Scope } from '#domain';
import { sumOfPotentials } from '#engine';
import { type BlobKind, Blobs } from '#event-store';
import { countBeyondToday } from '#wording';
import { discloseImpact, type StoredImpact } from '../access/disclosure.ts';
import { Traffic } from '../traffic/traffic.ts';
import { BLOBS } from '../upcasters.ts';
import { Analysis } from './analysis.ts';
import impactTask, { type ImpactSource } from './impact.task.ts';

/** What an evaluation or an assessment found. The impact is stored apart, since lists do without it. */
export interface Report extends Review {
  readonly impact: {
    readonly hash: string;
    readonly total: Impact['total'];
    readonly beyondToday?: Impact['total'];
    /** The same of the owners' potential. The whole one has no entry for a wrong guess at a namespace's labels. */
    readonly ownBeyondToday?: Impact['total'];
  };
}

const CACHE_CHARACTERS = 32_000_000;

/** Reads and writes the blobs of changes and revisions. They never change, so they are cached freely. */
@Injectable()
export class Reports {
  private readonly cache = new LRUCache<string, object>({ maxSize: CACHE_CHARACTERS });

  constructor(
    private readonly blobs: Blobs,
    private readonly analysis: Analysis,
    private readonly traffic: Traffic,
  ) {}

  async save({ impact, ...rest }: Omit<Report, 'impact'> & { impact: StoredImpact }): Promise<string> {
    const hash = await this.blobs.put(BLOBS.impact, impact);
    const [beyondToday, ownBeyondToday] = [impact.potential, sumOfPotentials(impact.potentialIn ?? [])].map(
      (potential) => potential && countBeyondToday(potential),
    );
    return this.blobs.put(BLOBS.report, {
      ...rest,
      impact: { hash, total: impact.total, beyondToday, ownBeyondToday },
    });
  }

  report(hash: string): Promise<Report> {
    return this.read(BLOBS.report, hash);
  }

  content(hash: string): Promise<ChangeContent> {
    return this.read(BLOBS.change, hash);
  }

  /**
   * A stored impact, as the caller may see it. If it was cut short, their part may be in what was cut, so it is worked
   * out again from `source`. Leave `source` out only where every connection is known to be theirs.
   */
  async impact(hash: string, scope: Scope, source?: ImpactSource): Promise<Impact> {
    const stored = await this.read<StoredImpact>(BLOBS.impact, hash);
    const complete = !stored.truncated && !stored.byNamespace.truncated && !stored.moreBreaks;
    if (scope.everything) return discloseImpact(scope, stored);
    if (source && !complete) return this.workOut(source, scope, hash);
    return this.remember(JSON.stringify([hash, whoseOf(scope)]), () => JSON.stringify(discloseImpact(scope, stored)));
  }

  /** `name` tells one edit from another. */
  async workOut(source: ImpactSource, scope: Scope, name?: string): Promise<Impact> {
    const traffic = 'edit' in source ? await this.traffic.ref(source.from.cluster) : undefined;
    const key = JSON.stringify([name, whoseOf(scope), source.from, 'to' in source && source.to, traffic]);
    const scheduling = {
      lane: 'heavy',
      turn: `${source.from.cluster}/${scope.everything ? '' : scope.tenants.join()}`,
    } as const;
    return this.remember(key, async () =>
      JSON.stringify(await this.analysis.run(impactTask, { ...source, scope, traffic }, scheduling)),
    );
  }

  private read<Value extends object>(kind: BlobKind, hash: string): Promise<Value> {
    return this.remember(hash, () => this.blobs.text(kind, hash));
  }

  private async remember<Value extends object>(key: string, fetch: () => Promise<string> | string): Promise<Value> {
    const known = this.cache.get(key);
    if (known) return known as Value;
    const text = await fetch();
    const value = JSON.parse(text) as Value;
    this.cache.set(key, value, { size: text.length });
    return value;
  }
}

function whoseOf(scope: Scope): string[] | undefined {
  return scope.everything ? undefined : [...scope.namespaces].sort();
}
