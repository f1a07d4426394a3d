import { expect, it } from 'vitest';
import { effectOf } from './effect.ts';

it('does not say that nothing changes when only replicas are touched', () => {
  const total = { opened: 0, closed: 0 };
  expect(effectOf({ total } as never)).toBe('opens 0 connections and closes 0');
  expect(effectOf({ total, replicas: { total: { opened: 0, closed: 1 } } } as never)).toBe(
    'opens 0 connections and closes 0; it closes ports between the replicas of 1 workload',
  );
});

it.each([
  [{ opened: [{}], closed: [] }, ' today, and can open more'],
  [{ opened: [{ shown: true }], closed: [{}] }, ' today, and can close more'],
  [{ opened: [{}], closed: [{}] }, ' today, and can open and close more'],
  [{ opened: [{ shown: true }], closed: [] }, ''],
])("says where the potential goes beyond today's connections: %j", (potential, more) => {
  const total = { opened: 1, closed: 0 };
  expect(effectOf({ total, potential } as never)).toBe(`opens 1 connection and closes 0${more}`);
});
