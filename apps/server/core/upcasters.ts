import type { Upcasters } from '#event-store';

/**
 * Stored events are never rewritten. To change an event's shape, append a step here that turns the old fields into the
 * new ones, as in `ChangeSubmitted: [(v1) => ({ ...v1, expiresAt: null })]`.
 */
export const UPCASTERS: Upcasters = {};
