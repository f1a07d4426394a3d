import { potentialOf, propose, type Model, type PotentialListing } from '#engine';
import { writePolicy, type Policy } from '#manifests';
import type { CheckSettings } from '../settings.ts';
import { priorityMap } from './map.ts';

/** New priorities in the old order. Policies that share a priority go on sharing one. Plain JSON. */
export interface Renumbering {
  readonly moves: readonly { readonly policy: string; readonly from: number; readonly to: number }[];
  /** The moved policies as YAML, to be submitted as one change. */
  readonly manifests: string;
  /** The moves open and close no connection of today's workloads. */
  readonly impactIsEmpty: boolean;
  /** What they open and close for any pod. That it is empty is the proof. */
  readonly potential: PotentialListing;
  /** The value that it frees, where room was asked for. */
  readonly freed?: number;
}

/**
 * Restores the minimum gap, moving policies only as far as they must go. With `roomAfter` it also frees a value after
 * that priority, or with -1 before all. Gives nothing if the policies do not fit.
 */
export function renumber(model: Model, settings?: CheckSettings, roomAfter?: number): Renumbering | undefined {
  const { used, minimumGap, highest } = priorityMap(model, settings);
  const room = roomAfter === undefined ? undefined : roomAfter + 0.5;
  const old = [...new Set([...used.map(({ priority }) => priority), ...(room === undefined ? [] : [room])])];
  old.sort((a, b) => a - b);
  if ((old.length - 1) * minimumGap > highest) return undefined;

  const places = old.map(Math.ceil).map(Math.abs);
  for (let i = 1; i < places.length; i++) places[i] = Math.max(places[i]!, places[i - 1]! + minimumGap);
  for (let i = places.length - 1; i >= 0; i--) {
    places[i] = Math.min(places[i]!, (places[i + 1] ?? highest + minimumGap) - minimumGap);
  }
  const placeOf = (priority: number): number => places[old.indexOf(priority)]!;

  const moves = used
    .map(({ policy, priority }) => ({ policy, from: priority, to: placeOf(priority) }))
    .filter(({ from, to }) => from !== to);
  const policies = moves.map(({ policy, to }) => {
    const { manifest } = model.policy(policy)!;
    return { ...manifest, spec: { ...manifest.spec, priority: to } } as Policy;
  });

  const { opened, closed } = potentialOf(model.state, { put: policies });
  return {
    moves,
    manifests: policies.map(writePolicy).join('---\n'),
    impactIsEmpty: propose(model, { put: policies }).isEmpty,
    potential: { opened, closed },
    ...(room !== undefined && { freed: placeOf(room) }),
  };
}
