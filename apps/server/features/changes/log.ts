import type { ChangeEvent, ChangeState, LoggedChangeEvent } from '#domain';
import { changes, unknownChange } from '#domain';
import type { Work } from '#event-store';

export { unknownChange };

export async function loadChange(from: Pick<Work, 'load'>, id: number): Promise<ChangeState> {
  const change = await from.load(changes, String(id));
  if (!change) throw unknownChange(id);
  return change;
}

/** Appends what `decide` makes of a change, and gives the change after that. */
export async function decideOnChange(
  work: Work,
  id: number,
  decide: (change: ChangeState) => readonly ChangeEvent[],
): Promise<ChangeState> {
  const change = await loadChange(work, id);
  const events = decide(change).map((event): LoggedChangeEvent => ({ ...event, cluster: change.cluster, change: id }));
  work.append(changes, String(id), events);
  return loadChange(work, id);
}
