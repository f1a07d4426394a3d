import { expect, it } from 'vitest';
import { readManifests } from '../index.ts';
import { refusalOf } from '../testing/objects.ts';

const read = (content, options?) => readManifests([{ name: 'kustomization.yaml', content }], options);

it('passes over a kustomization that only lists files', () => {
  expect(read('resources: [a.yaml]', { policiesOnly: true }).warnings).toEqual([]);
});

it('warns of one that would change them, and refuses it in a change', () => {
  const content = 'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nnamespace: shop\n';
  const diagnostic = { line: 3, field: 'namespace', remedy: expect.stringContaining('kustomize build') };
  expect(read(content).warnings).toMatchObject([diagnostic]);
  expect(refusalOf(() => read(content, { policiesOnly: true }))).toMatchObject([diagnostic]);
});
