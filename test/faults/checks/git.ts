import { isDeepStrictEqual } from 'node:util';
import { readManifests } from '#manifests';
import type { Evidence } from '../evidence.ts';
import { byId, replayPolicies } from './changes.ts';
import { type Check, eventsOf, rewriting } from './check.ts';

export const gitIsCurrent: Check = {
  claim: 'Git holds the last revision, with one commit for each merge, in order',
  *breaches(evidence) {
    const { files } = evidence.branch;
    const recorded = eventsOf(evidence, 'RevisionExported').map(({ commit }) => commit);
    const commits = evidence.branch.commits.filter(
      ({ hash, message }) => recorded.includes(hash) || !isOfFailover(message, evidence),
    );
    const wanted = replayPolicies(evidence).policies;
    const found = byId(readManifests(files.filter(({ name }) => name.includes('/'))).policies);
    for (const id of new Set([...wanted.keys(), ...found.keys()])) {
      if (!isDeepStrictEqual(found.get(id), wanted.get(id))) yield `${id} is not in Git as in the last revision.`;
    }

    const owed = [...eventsOf(evidence, 'PoliciesAdopted'), ...eventsOf(evidence, 'PoliciesMerged')];
    const revisions = owed.map(({ revision }) => revision).join();
    const committed = commits.map(({ message }) => /^Revision: (\d+)$/m.exec(message)?.[1]).join();
    if (committed !== revisions) yield `Git has commits for the revisions ${committed}, and not ${revisions}.`;
    if (recorded.join() !== commits.map(({ hash }) => hash).join()) yield 'The log names other commits than Git has.';
  },
  forgeries: {
    'files that differ': ({ branch }) => ({
      branch: {
        ...branch,
        files: branch.files.map((it) => ({ ...it, content: it.content.replaceAll('app: ', 'role: ') })),
      },
    }),
    'a merge committed twice': ({ branch }) => ({
      branch: { ...branch, commits: [...branch.commits, ...branch.commits.slice(-1)] },
    }),
    'an export that was not recorded': rewriting('RevisionExported', () => []),
  },
};

/** The commit of a merge that a failover lost, or one that undoes such commits. */
function isOfFailover(message: string, { failovers }: Evidence): boolean {
  const merges = failovers.flatMap(({ lost }) => lost).filter((event) => event.type === 'PoliciesMerged');
  return merges.some(
    ({ merge, revision }) =>
      message.includes(`\nChange: ${merge.change}\nRevision: ${revision}\n`) ||
      message.includes('] Return to revision '),
  );
}
