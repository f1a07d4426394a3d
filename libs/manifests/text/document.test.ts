import { expect, it } from 'vitest';
import { readDocument } from './document.ts';

const read = (content) => readDocument({ name: 'a.yaml', content });

it.each([
  ['a: 1\nb: on\n---\n', 2],
  ['\uFEFF---\r\na: 1\r\nb: on\r\n---\r\n# the end\r\n', 3],
  ['---\n# Source: chart\n---\na: 1\nb: on\n...\n', 5],
])('passes over empty documents (%#)', (content, line) => {
  const { value, lineOf } = read(content);
  expect([value, lineOf(['b'])]).toEqual([{ a: 1, b: 'on' }, line]);
});

it('refuses a second document, at its line', () => {
  expect(() => read('a: 1\n---\nb: 2\n')).toThrow(/a\.yaml:2: A second document/);
});
