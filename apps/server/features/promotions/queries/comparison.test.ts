import { expect, it } from 'vitest';
import { compare } from './comparison.ts';

const pair = { from: 'blog/site', to: 'shop/web' };
const shown = (opened, more = {}) => ({
  findings: [],
  impact: {
    opened,
    closed: [],
    breaks: [],
    truncated: false,
    byNamespace: { opened: [], closed: [], truncated: false },
    ...more,
  },
});

it('keeps only the ports that differ, and counts what has become sure', () => {
  const here = shown([{ ...pair, ports: { TCP: '80-90,443' }, uncertain: { UDP: '53-54' } }]);
  const there = shown([{ ...pair, ports: { TCP: '80-85' }, uncertain: { TCP: '443', UDP: '53' } }]);
  expect(compare(here, there).here.opened).toEqual([
    { ...pair, ports: { TCP: '86-90,443' }, uncertain: { UDP: '54' } },
  ]);
  expect(compare(here, there).there.opened).toEqual([]);
});

it('takes nothing for new just because the other list was cut short', () => {
  const ports = { TCP: '80' };
  const rows = { opened: [{ from: 'blog', to: 'shop', ports, pairs: 600 }], closed: [], truncated: false };
  const here = shown([{ ...pair, ports }], { byNamespace: rows });
  const comparison = compare(here, shown([], { truncated: true, byNamespace: rows }));
  expect(comparison).toMatchObject({ here: { opened: [] }, byNamespace: true, incomplete: false });
  expect(compare(here, shown([], { truncated: true, byNamespace: { ...rows, truncated: true } })).incomplete).toBe(
    true,
  );
});
