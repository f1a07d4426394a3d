import { isDeepStrictEqual } from 'node:util';
import { dump } from 'js-yaml';
import { DEFAULT_SETTINGS } from '#domain';
import { groupBy } from '#engine';
import { acrossClusters, type Entry } from './entries.ts';

const SECTIONS = {
  approvalRules: 'approval rule',
  tenantRules: 'tenant rule',
  tenants: 'tenant',
  guarantees: 'guarantee',
} as const satisfies Record<string, Entry['kind']>;

const SERVER_SECTIONS = { users: 'user', orders: 'order' } as const satisfies Record<string, Entry['kind']>;

/** An entry's own lists and maps stand on one line each. */
const STYLE = { flowLevel: 3, lineWidth: -1, noRefs: true };

/** What is the same in several clusters is written once. Empty sections are written too, so that the file keeps them. */
export function writeConfiguration(entries: readonly Entry[], { isWhole }: { isWhole: boolean }): string {
  const all = entries.filter(({ kind }) => kind === 'cluster').map(({ name }) => name);
  const limitedTo = (clusters: readonly string[]): object =>
    clusters.length === 0 || clusters.length === all.length ? {} : { clusters };
  const joined = acrossClusters(entries);
  const sections = Object.entries({ ...SECTIONS, ...(isWhole && SERVER_SECTIONS) }).map(([section, wanted]) => ({
    [section]: joined
      .filter(({ kind }) => kind === wanted)
      .map(({ name, clusters, fields }) => ({ name, ...limitedTo(clusters), ...fields })),
  }));
  const gates = gatesOf(entries, all).map(({ clusters, ...gate }) => ({ ...limitedTo(clusters), ...gate }));
  return [
    dump({ clusters: all }, { ...STYLE, flowLevel: 1 }),
    dump({ gates }, { ...STYLE, flowLevel: 4 }),
    ...sections.map((section) => dump(section, STYLE)),
  ].join('\n');
}

/** One entry for each set of clusters that share settings which are not the default. The first is for all. */
function gatesOf(entries: readonly Entry[], all: readonly string[]): { clusters: readonly string[] }[] {
  const defaults: Record<string, unknown> = { ...DEFAULT_SETTINGS.review };
  const settings = entries
    .filter(({ kind }) => kind === 'gates')
    .flatMap(({ kind, name, cluster, fields }) =>
      Object.entries(fields).map(([field, value]) => ({ kind, name, cluster, field, value })),
    )
    .filter(({ name, field, value }) => name !== 'review' || !isDeepStrictEqual(value, defaults[field]));
  const byClusters = groupBy(acrossClusters(settings), ({ clusters }) => clusters.join());

  return [...new Set([all.join(), ...byClusters.keys()])].map((key, i) => {
    const parts = ['review', 'checks'].flatMap((part) => {
      const own = byClusters.get(key)?.filter(({ name }) => name === part) ?? [];
      return i === 0 || own.length > 0 ? [[part, Object.fromEntries(own.map((it) => [it.field, it.value]))]] : [];
    });
    return { clusters: i === 0 ? all : key.split(','), ...(Object.fromEntries(parts) as object) };
  });
}
