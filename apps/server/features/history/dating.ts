// Since when connections have been open. It goes by verdicts, so it finds a relabelling as it finds a merge.
import { Counterparts, type DecidedLink, groupBy, groupOf, lastingName, memo, type Model, type PortSet } from '#engine';

export const ANYWHERE = '*';

/** A revision that may have opened connections, between these namespaces or of what it brought. */
export interface Opening {
  readonly revision: number;
  /** The last one before it that did more than move pods. */
  readonly previous: number;
  readonly sources: readonly string[];
  readonly destinations: readonly string[];
  readonly arrivals: readonly string[];
}

/** Some of a link's ports, which have been open from this revision on. */
export interface Stretch {
  readonly ports: PortSet;
  readonly revision: number;
  readonly orEarlier?: true;
}

export interface History {
  /** The one that the links are of. */
  readonly revision: number;
  /** Newest first. */
  readonly openings: readonly Opening[];
  /** Nothing where the cluster had no inventory. */
  modelAt(revision: number): Promise<Model | undefined>;
  hasTimeLeft(): boolean;
}

interface Undated {
  readonly link: DecidedLink;
  ports: PortSet;
  /** The earliest revision in which these ports were found open. */
  openAt: number;
}

/** Walks back until each port was closed. It compiles only the revisions that may have opened one that is left. */
export async function dateLinks(
  links: readonly DecidedLink[],
  history: History,
): Promise<{ stretches: Map<DecidedLink, Stretch[]>; finished: boolean }> {
  const stretches = new Map<DecidedLink, Stretch[]>();
  const settle = (undated: Undated, ports: PortSet, revision: number, orEarlier?: true): void => {
    if (ports.isEmpty) return;
    memo(stretches, undated.link, () => []).push({ ports, revision, orEarlier });
    undated.ports = undated.ports.minus(ports);
  };
  const all = links.map((link): Undated => ({ link, ports: link.ports, openAt: history.revision }));
  const byEnds = groupBy(all, ({ link }) => `${groupOf(link.from[0])} ${groupOf(link.to[0])}`);
  const groups = [...byEnds.values()];
  const [bySource, byDestination] = (['from', 'to'] as const).map((end) =>
    groupBy(all, ({ link }) => lastingName(link[end][0])),
  );
  let finished = true;

  for (const opening of history.openings) {
    const { revision, previous, arrivals, sources } = opening;
    // Nothing was open before its end existed, and that takes no model to tell.
    for (const undated of arrivals.flatMap((name) => [bySource!, byDestination!].flatMap((it) => it.get(name) ?? [])))
      settle(undated, undated.ports, revision);
    if (sources.length === 0) continue;
    const concerned = groups
      .filter(([first]) => mayHaveOpened(opening, first!.link))
      .flatMap((group) => group.filter(({ ports }) => !ports.isEmpty));
    if (concerned.length === 0) continue;
    finished &&= history.hasTimeLeft();
    const earlier = finished ? await history.modelAt(previous) : undefined;
    const before = earlier && new Counterparts(earlier);
    let after: Counterparts | undefined;
    for (const undated of concerned) {
      if (!before) {
        settle(undated, undated.ports, revision, true);
        continue;
      }
      const opened = undated.ports.minus(before.openPorts(undated.link));
      if (!opened.isEmpty) {
        after ??= new Counterparts((await history.modelAt(revision))!);
        // What was still closed after this revision was opened later, by pods that moved.
        settle(undated, opened.minus(after.openPorts(undated.link)), undated.openAt, true);
        settle(undated, opened.and(undated.ports), revision);
      }
      undated.openAt = previous;
    }
  }
  for (const undated of all) settle(undated, undated.ports, undated.openAt, true);
  return { stretches, finished };
}

function mayHaveOpened({ sources, destinations }: Opening, { from: [from], to: [to] }: DecidedLink): boolean {
  const has = (groups: readonly string[], group: string): boolean => groups[0] === ANYWHERE || groups.includes(group);
  return has(sources, groupOf(from)) && has(destinations, groupOf(to));
}
