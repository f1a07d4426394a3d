import { expect, it } from 'vitest';
import { canonicalJson, hashOf } from './hash.ts';

// Hashes are stored, so neither the text nor the hash may change with the library.
it('sorts keys by code unit, keeps the order of lists, and leaves out what is undefined', () => {
  const value = { b: [2, 1, undefined], a: { é: '"\n', 9: null, 10: 1.5, Z: true }, c: undefined };
  expect(canonicalJson(value)).toBe('{"a":{"10":1.5,"9":null,"Z":true,"é":"\\"\\n"},"b":[2,1,null]}');
});

it('hashes the canonical text', () => {
  expect(hashOf({ b: 2, a: 1 })).toBe('43258cff783fe7036d8a43033f830adfc60ec037382473548ac742b888292777');
});
