import { useQueries } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { listed } from '#wording';
import { get } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { useSettled } from '../../ui/settled.ts';

/** As many as fit in a URL. */
const AT_ONCE = 100;

/** A tenant may own a namespace before it exists, but a mistyped name looks just the same. */
export function UnknownNamespaces({ names }: { names: readonly string[] }): ReactNode {
  const path = { cluster: useCluster().name };
  const settled = useSettled(names.join()).split(',').filter(Boolean);
  const batches = Array.from({ length: Math.ceil(settled.length / AT_ONCE) }, (_, i) =>
    settled.slice(i * AT_ONCE, (i + 1) * AT_ONCE),
  );
  const answers = useQueries({
    queries: batches.map((batch) =>
      get('/clusters/{cluster}/namespaces', { path, query: { names: batch.join(), limit: AT_ONCE } }),
    ),
  });
  const unknown = answers.flatMap(({ data }, i) =>
    data ? batches[i]!.filter((name) => !data.items.some((it) => it.name === name)) : [],
  );
  if (unknown.length === 0) return null;
  return (
    <p className="tl-warning tl-small">
      The cluster has no namespace {listed(unknown)}. Check the spelling, unless it is yet to come.
    </p>
  );
}
