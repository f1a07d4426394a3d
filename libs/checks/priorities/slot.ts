import type { Model } from '#engine';
import { nearest } from '#manifests';
import type { CheckSettings } from '../settings.ts';
import { priorityMap, type RequestedPriority } from './map.ts';
import { renumber, type Renumbering } from './renumber.ts';

/** Next to a policy, given by its id or its name. Before means evaluated earlier, so a lower number. */
export type Position = { readonly before: string } | { readonly after: string };

export interface Slot {
  readonly priority: number;
  /** What must merge first, where no value is free. */
  readonly renumbering?: Renumbering;
}

/** The message says why, and what to do. */
export class NoSuchSlot extends Error {}

/** A free priority between a policy and its neighbour, midway so that both sides keep room. */
export function suggestSlot(
  model: Model,
  position: Position,
  settings?: CheckSettings,
  proposals?: readonly RequestedPriority[],
): Slot {
  const { used, free, band, highest, minimumGap } = priorityMap(model, settings, proposals);
  const name = 'before' in position ? position.before : position.after;
  const nameOf = (policy: string): string => policy.slice(policy.indexOf('/') + 1);
  const anchor = used.find(({ policy }) => policy === name || nameOf(policy) === name)?.priority;
  if (anchor === undefined) {
    const hint = nearest(
      nameOf(name),
      used.map(({ policy }) => nameOf(policy)),
    );
    const remedy = hint ? `Did you mean ${hint}?` : 'Name one from the priority map.';
    throw new NoSuchSlot(`No policy named ${JSON.stringify(name)} holds a priority in the admin tier. ${remedy}`);
  }

  const [low, high] =
    'before' in position
      ? [used.findLast(({ priority }) => priority < anchor)?.priority ?? -1, anchor]
      : [anchor, used.find(({ priority }) => priority > anchor)?.priority ?? highest + 1];
  const between = free.filter((value) => value > low && value < high);
  const inBand = between.filter((value) => value >= band.from && value <= band.to);
  const choices = inBand.length > 0 ? inBand : between;
  if (choices.length > 0) return { priority: choices[(choices.length - 1) >> 1]! };

  const renumbering = renumber(model, settings, low);
  if (!renumbering) {
    throw new NoSuchSlot(
      `One more policy does not fit into 0 to ${highest} with a minimum gap of ${minimumGap}. Join some policies, or lower the gap.`,
    );
  }
  if (renumbering.moves.length === 0) {
    throw new NoSuchSlot('Open changes ask for every free value there. Wait until they are merged or closed.');
  }
  return { priority: renumbering.freed!, renumbering };
}
