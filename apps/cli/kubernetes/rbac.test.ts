import { readFileSync } from 'node:fs';
import { loadAll } from 'js-yaml';
import { expect, it } from 'vitest';
import { WATCHED_INVENTORY_KINDS, WATCHED_POLICY_KINDS } from '#manifests';

it('grants the agent list and watch on the watched kinds, and nothing else', () => {
  const objects: any[] = loadAll(readFileSync('deploy/agent.yaml', 'utf8'));
  const granted: string[] = objects
    .flatMap(({ rules = [] }) => rules)
    .flatMap(({ apiGroups, resources, verbs }) =>
      apiGroups.flatMap((group) => resources.flatMap((plural) => verbs.map((verb) => `${verb} ${group}/${plural}`))),
    );
  const needed = [...WATCHED_INVENTORY_KINDS, ...WATCHED_POLICY_KINDS].flatMap(({ apiVersion, plural }) =>
    ['list', 'watch'].map((verb) => `${verb} ${apiVersion.split('/').at(-2) ?? ''}/${plural}`),
  );
  expect(granted.sort()).toEqual(needed.sort());
});
