import { expect, it } from 'vitest';
import { withPriority } from './draft.ts';

it('changes a priority and nothing else', () => {
  expect(withPriority('priority: 5\n  priority: 5 # priority: 5\n', 2, 12)).toBe(
    'priority: 5\n  priority: 12 # priority: 5\n',
  );
  expect(withPriority('{"spec": {"priority": 5}}', 1, 12)).toBe('{"spec": {"priority": 12}}');
  expect(withPriority('name: x # priority: 5', 1, 12)).toBeUndefined();
});
