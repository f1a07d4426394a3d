import { priorityMap, type CheckSettings, type RequestedPriority } from '#checks';
import type { Model } from '#engine';
import { policyId } from '#manifests';
import type { Installed, Part } from './installed.ts';
import { CannotIsolate } from './refusal.ts';

export interface Placing {
  readonly settings?: CheckSettings;
  /** What others' open changes ask for. */
  readonly proposals?: readonly RequestedPriority[];
  /** Places all anew, from this priority on. */
  readonly priority?: number;
}

/**
 * Those that are installed stay where they are. A first isolation goes after every policy with ingress rules, which so
 * keep deciding what they did. Where those leave too little room, it takes the last free values.
 */
export function prioritiesFor(
  model: Model,
  parts: readonly Part[],
  installed: Installed['parts'],
  { settings, proposals, priority }: Placing,
): Map<Part, number> {
  const others = model.edited({ delete: [...installed.values()].map(policyId) });
  const { used, free, band, minimumGap, highest } = priorityMap(others, settings, proposals);
  const placed = new Map<Part, number>();
  for (const part of priority === undefined ? parts : []) {
    if (installed.has(part)) placed.set(part, installed.get(part)!.spec.priority);
  }

  const last = used.findLast(({ policy }) => model.policy(policy)!.manifest.spec.ingress)?.priority ?? 0;
  const start = priority ?? (placed.size > 0 ? Math.min(...placed.values()) : Math.max(band.from, last));
  const earlier = priority === undefined ? free.filter((value) => value < start).reverse() : [];
  const candidates = [...free.filter((value) => value >= start), ...earlier];
  for (const part of parts.filter((it) => !placed.has(it))) {
    const value = candidates.find((it) => [...placed.values()].every((other) => Math.abs(it - other) >= minimumGap));
    if (value === undefined) {
      throw new CannotIsolate(
        `The isolation needs ${parts.length} priorities with a gap of ${minimumGap}, and ${priority ?? 0} to ${highest} has room for ${placed.size}.`,
        priority ? 'Start at a lower priority.' : 'Join some admin policies, or lower the gap.',
      );
    }
    placed.set(part, value);
  }

  // The others can come in any order, but what admits a tenant to itself must see only what they have all left.
  const own = placed.get('own');
  if (own !== undefined) {
    const [part, latest] = [...placed].reduce((a, b) => (b[1] > a[1] ? b : a));
    placed.set(part, own).set('own', latest);
  }
  return placed;
}
