import { Injectable } from '@nestjs/common';
import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { Log } from './log.ts';
import { withTimeout } from './timeout.ts';

interface Sample<Label extends string> {
  readonly labels: Readonly<Record<Label, string>>;
  readonly value: number;
}

const COLLECT_TIMEOUT_MS = 3000;
const BUCKETS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60];
const NAMING_LABELS = new Set(['cluster', 'tenant', 'namespace']);

@Injectable()
export class Metrics {
  private readonly open = new Registry();
  /** Metrics that name a cluster, tenant or namespace, which only the holder of the metrics token may see. */
  private readonly guarded = new Registry();

  constructor(private readonly log: Log) {
    collectDefaultMetrics({ register: this.open });
  }

  /** A gauge that is read at each scrape. One that cannot be read is left out, and the others are still served. */
  gauge<Label extends string>(
    name: string,
    help: string,
    labelNames: readonly Label[],
    collect: () => Promise<readonly Sample<Label>[]>,
  ): void {
    const gauge: Gauge<Label> = new Gauge({
      name,
      help,
      labelNames,
      registers: [this.registryFor(labelNames)],
      collect: async () => {
        const samples = await withTimeout(collect(), COLLECT_TIMEOUT_MS, () => new Error('No answer')).catch(
          (err: unknown) => this.log.warn({ err, metric: name }, 'Cannot read a metric'),
        );
        gauge.reset();
        // Resetting a gauge without labels sets it to 0, which would pass for a reading.
        gauge.remove({});
        for (const { labels, value } of samples ?? []) gauge.set(labels, value);
      },
    });
  }

  value(name: string, help: string, read: () => Promise<number>): void {
    this.gauge(name, help, [], async () => [{ labels: {}, value: await read() }]);
  }

  /** A histogram of seconds. */
  durations<Label extends string>(name: string, help: string, labelNames: readonly Label[]): Histogram<Label> {
    return new Histogram({ name, help, labelNames, buckets: BUCKETS, registers: [this.registryFor(labelNames)] });
  }

  async render({ withNames }: { withNames: boolean }): Promise<string> {
    const registries = withNames ? [this.open, this.guarded] : [this.open];
    return (await Promise.all(registries.map((registry) => registry.metrics()))).join('\n');
  }

  private registryFor(labelNames: readonly string[]): Registry {
    return labelNames.some((label) => NAMING_LABELS.has(label)) ? this.guarded : this.open;
  }
}
