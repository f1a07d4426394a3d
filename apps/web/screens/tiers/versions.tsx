import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client.ts';
import { get, usePages } from '../../api/queries.ts';
import { useCluster } from '../../api/session.ts';
import { PolicyDiffs } from '../../ui/diff.tsx';
import { RevisionList } from '../../ui/revision-list.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { YamlView } from '../../ui/yaml.tsx';

type Version = Schemas['PolicyVersion'];
type Step = Omit<Schemas['PolicyEdit'], 'policy'> & { revision: Schemas['RevisionSummary'] };

export function PolicyYaml({ id, revision }: { id: string; revision: number }): ReactNode {
  const { name: cluster } = useCluster();
  const query = { policy: id, revision };
  const versions = useQuery(get('/clusters/{cluster}/policy-history', { path: { cluster }, query }));
  return (
    <Loaded query={{ ...versions, data: versions.data?.items }} empty={<Empty title="No text is kept" />}>
      {([version]) => <YamlView text={version!.yaml} label={`${id} as YAML`} />}
    </Loaded>
  );
}

/** Newest first, each step with what it did to the text. */
export function PolicyHistory({ id }: { id: string }): ReactNode {
  const { name: cluster } = useCluster();
  const versions = usePages('/clusters/{cluster}/policy-history', {
    path: { cluster },
    query: { policy: id, limit: 10 },
  });
  const steps = (all: Version[]): Step[] =>
    all.flatMap(({ since, until, yaml }, index) => {
      const [newer, older] = [all[index - 1], all[index + 1]];
      const before = older?.until?.number === since.number ? older.yaml : undefined;
      const isDeleted = until && until.number !== newer?.since.number;
      // The oldest version listed cannot be compared until the next page brings the one before it.
      const isKnown = older !== undefined || !versions.hasNextPage;
      return [
        ...(isDeleted ? [{ revision: until, action: 'delete' as const, before: yaml }] : []),
        ...(isKnown
          ? [{ revision: since, action: before ? ('update' as const) : ('create' as const), before, after: yaml }]
          : []),
      ];
    });
  return (
    <Loaded query={versions} empty={<Empty title="No policy of this name has existed here" />}>
      {(all) =>
        steps(all).map(({ revision, ...edit }) => (
          <div key={revision.number} className="tl-version">
            <RevisionList revisions={[revision]} />
            <PolicyDiffs edits={[{ policy: id, ...edit }]} />
          </div>
        ))
      }
    </Loaded>
  );
}
