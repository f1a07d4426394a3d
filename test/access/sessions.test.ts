import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer, TestServer, until } from '../support/index.ts';
import { Browser } from './browser.ts';

let server, admin;
beforeAll(async () => {
  server = await startServer();
  admin = server.admin;
  for (const name of ['prod', 'staging']) await admin.post('/clusters', { name });
  await admin.post('/clusters/prod/tenants', { name: 'shop', namespaces: ['shop'] });
});
afterAll(() => server?.stop());

async function signedIn(user, role = 'viewer', reach = {}) {
  const caller = await server.user(user, role, reach);
  const browser = new Browser(server);
  const answer = await browser.api('POST', '/session', { token: caller.token });
  return { caller, browser, answer };
}

describe('a session', () => {
  it('is a cookie that scripts cannot read, and that is not the token', async () => {
    const { caller, browser, answer } = await signedIn('reader');
    expect(answer.headers.get('set-cookie')).toMatch(/^tierline_session=.*HttpOnly; SameSite=Lax/);
    expect(answer.headers.get('set-cookie')).not.toContain(caller.token);
    expect((await browser.api('GET', '/me')).body).toMatchObject({ user: 'reader', role: 'viewer' });
  });

  it('is not opened by a wrong token', async () => {
    const browser = new Browser(server);
    expect((await browser.api('POST', '/session', { token: 'tl_wrong' })).status).toBe(401);
    expect(browser.cookies.size).toBe(0);
  });

  it('makes no command without the header that another site cannot send', async () => {
    const { caller, browser } = await signedIn('target', 'admin');
    const forge = async (path, body) => {
      const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
      return (await (await browser.fetch(`/api/v1${path}`, init)).json()).code;
    };
    expect(await forge('/tokens', { user: 'intruder', role: 'admin' })).toBe('cross-site-request');
    expect(await forge('/session', { token: caller.token })).toBe('cross-site-request');
    const preflight = await browser.fetch('/api/v1/tokens', { method: 'OPTIONS' });
    expect(preflight.headers.has('access-control-allow-origin')).toBe(false);
  });

  it('ends on the server at sign-out, and leaves its token working', async () => {
    const { caller, browser } = await signedIn('leaving');
    const copy = new Browser(server);
    copy.cookies.set('tierline_session', browser.cookies.get('tierline_session')!);
    expect((await copy.api('GET', '/me')).status).toBe(200);
    await browser.api('DELETE', '/session');
    expect(browser.cookies.size).toBe(0);
    expect((await copy.api('GET', '/me')).body.code).toBe('session-ended');
    expect((await caller.get('/me')).user).toBe('leaving');
  });

  it.each([
    ['token', (me) => `/tokens/${me.token.id}`],
    ['role', (me) => `/users/${me.user}/roles/viewer`],
  ])('ends with its %s', async (name, path) => {
    const { browser } = await signedIn(`losing-${name}`);
    await admin.delete(path((await browser.api('GET', '/me')).body));
    expect((await browser.api('GET', '/me')).status).toBe(401);
  });

  it.runIf(process.env.TEST_DATABASE_URL)('holds, and ends, in another process', async () => {
    const second = new TestServer(server.storage, { env: server.env, args: ['--role', 'api'] });
    try {
      await second.start();
      const { browser } = await signedIn('roaming');
      const status = async () => (await browser.fetch(`${second.url}/api/v1/me`)).status;
      expect(await status()).toBe(200);
      await admin.delete('/users/roaming');
      await until(async () => (await status()) === 401, 'the other process to notice');
    } finally {
      await second.kill();
    }
  });
});

describe('a sign-in link', () => {
  const codeIn = (url) => new URL(url).hash.replace('#link=', '');

  it('works once, however many open it', async () => {
    const link = codeIn((await (await server.user('linked', 'viewer')).cli('dashboard')).stdout.trim());
    const answers = await Promise.all([1, 2, 3].map(() => new Browser(server).api('POST', '/session', { link })));
    expect(answers.filter(({ body }) => body.user === 'linked')).toHaveLength(1);
    expect(answers.filter(({ body }) => body.code === 'link-used')).toHaveLength(2);
  });

  it('is no session by itself, and no session can make one', async () => {
    const { caller, browser } = await signedIn('renewing');
    expect((await browser.api('POST', '/me/sign-in-links')).body.code).toBe('needs-token');
    browser.cookies.set('tierline_session', codeIn((await caller.post('/me/sign-in-links')).url));
    expect((await browser.api('GET', '/me')).status).toBe(401);
  });
});

describe('the stream of updates', () => {
  async function listen(browser) {
    const response = await browser.fetch('/api/v1/updates');
    const heard = { text: '', ended: false };
    const decoder = new TextDecoder();
    void (async () => {
      for await (const chunk of response.body) heard.text += decoder.decode(chunk);
    })().finally(() => (heard.ended = true));
    await until(() => heard.text, 'the stream to open');
    return heard;
  }

  it("tells of a change, without content, only in the caller's clusters, and ends with the session", async () => {
    const member = await signedIn('shop-dev', 'member', { tenant: 'shop' });
    const viewer = await signedIn('watcher');
    const toProdViewer = await listen((await signedIn('prod-watcher', 'viewer', { cluster: 'prod' })).browser);
    const [toMember, toViewer] = [await listen(member.browser), await listen(viewer.browser)];

    for (const count of [1, 2, 3]) {
      await admin.post('/clusters/staging/tenants', { name: `hidden-${count}`, namespaces: [`hidden-${count}`] });
      await until(() => toViewer.text.split('changed').length > count, 'the viewer to hear');
    }
    expect(toMember.text).not.toContain('changed');
    expect(toProdViewer.text).not.toContain('changed');

    await admin.patch('/clusters/prod/tenants/shop', { addNamespaces: ['shop-jobs'] });
    await until(() => toMember.text.endsWith('event: changed\ndata: {}\n\n'), 'the member to hear');

    for (const user of ['shop-dev', 'watcher']) await admin.delete(`/users/${user}`);
    await until(() => toMember.ended && toViewer.ended, 'the streams to end');
  });

  it('does not hold up a shutdown, and its session outlives one', async () => {
    const { browser } = await signedIn('staying');
    await listen(browser);
    await server.restart();
    expect(server.log()).not.toContain('Stopping at once');
    expect((await browser.api('GET', '/me')).status).toBe(200);
  });
});

it('sends security headers, also with an error', async () => {
  const { headers } = await server.stranger.request('GET', '/me');
  expect(Object.fromEntries(headers)).toMatchObject({
    'content-security-policy': expect.stringContaining("default-src 'none'"),
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
    'referrer-policy': 'no-referrer',
    'cache-control': 'no-store',
  });
});
