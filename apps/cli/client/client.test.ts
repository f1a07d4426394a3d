import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { Client } from './client.ts';

async function clientOf(...answers) {
  const requests = [];
  const server = createServer((request, response) => answers[requests.push(request) - 1](response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { requests, api: new Client({ server: `http://127.0.0.1:${server.address().port}`, token: 'tl_test' }) };
}

const answer =
  (status, body, type = 'application/json') =>
  (response) =>
    response.writeHead(status, { 'content-type': type }).end(JSON.stringify(body));

it('retries a lost answer and an outage under one idempotency key', async () => {
  const { api, requests } = await clientOf(
    (response) => response.destroy(),
    answer(503, {}),
    answer(201, { id: 1 }),
    answer(201, {}),
  );
  expect(await api.post('/changes', { body: {} })).toEqual({ id: 1 });
  await api.post('/changes', { body: {} });
  const [first, second, third, next] = requests.map(({ headers }) => headers['idempotency-key']);
  expect([second, third]).toEqual([first, first]);
  expect(next).not.toBe(first);
});

it('retries an answer that breaks off', async () => {
  const breakOff = (response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).write('{"id', () => response.destroy());
  const { api } = await clientOf(breakOff, answer(200, { id: 1 }));
  expect(await api.get('/me')).toEqual({ id: 1 });
});

it('gathers every page', async () => {
  const { api, requests } = await clientOf(answer(200, { items: [1], nextCursor: 'a' }), answer(200, { items: [2] }));
  expect(await api.all('/changes', { query: { status: 'open' } })).toEqual([1, 2]);
  expect(requests[1].url).toBe('/api/v1/changes?status=open&cursor=a');
});

it('reports a refusal with the places of its problems, and does not retry it', async () => {
  const problems = [{ file: 'np.yaml', line: 4, field: 'spec', message: 'Is missing.', remedy: 'Add it.' }];
  const problem = { code: 'invalid-input', detail: 'Unreadable.', remedy: 'Mend it.', problems };
  const { api } = await clientOf(answer(400, problem, 'application/problem+json'));
  await expect(api.post('/changes')).rejects.toThrow(
    'invalid-input: Unreadable.\n  np.yaml:4: spec: Is missing. Add it.\nMend it.',
  );
});

it('tells a web page from the API', async () => {
  const { api } = await clientOf(answer(200, 'Welcome', 'text/html'));
  await expect(api.get('/me')).rejects.toThrow('not as Tierline does');
});

it('keeps a name inside its segment of the path', async () => {
  const { api, requests } = await clientOf(answer(200, {}));
  await api.delete('/users/{user}', { path: { user: 'a/b?c' } });
  await expect(api.delete('/users/{user}', { path: { user: '..' } })).rejects.toThrow('not a name');
  expect(requests.map(({ url }) => url)).toEqual(['/api/v1/users/a%2Fb%3Fc']);
});
