import Fastify from 'fastify';
import { expect, it } from 'vitest';
import { requireRule } from './setup.ts';

it('does not start with a route that states no rule', () => {
  const fastify = Fastify().addHook('onRoute', requireRule);
  expect(() => fastify.get('/api/v1/forgotten', () => 'open')).toThrow('GET /api/v1/forgotten states no access rule');
});
