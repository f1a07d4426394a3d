import { expect, it } from 'vitest';
import { readManifests } from '#manifests';
import { np, yamlOf } from '../../../libs/manifests/testing/objects.ts';
import { BLOBS } from './upcasters.ts';

const text = yamlOf(np({ podSelector: {} }));

it.each([
  ['CR alone', text.replaceAll('\n', '\r')],
  ['a mark inside a document', `---\n\uFEFF${text}`],
])('still reads a change that was stored with %s', (_, content) => {
  const v1: any = { files: [{ name: 'a.yaml', content }] };
  expect(() => readManifests(v1.files)).toThrow('a.yaml');
  const { files } = BLOBS.change.upcasters.reduce((older, upcast) => upcast(older), v1);
  expect(readManifests(files).policies).toMatchObject([{ metadata: { name: 'web' } }]);
});
