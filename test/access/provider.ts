import type { Browser } from './browser.ts';

/** Goes through the provider's login and consent forms, and stops short of the way back. */
export async function visitProvider(
  server: { url: string },
  issuer: string,
  browser: Browser,
  login: string,
  query = '',
) {
  let response = await browser.fetch(`/api/v1/sign-in/oidc${query}`);
  for (;;) {
    const address = new URL(response.headers.get('location')!, issuer).href;
    if (address.startsWith(server.url)) return address;
    response = await browser.fetch(address);
    if (response.status !== 200) continue;
    const prompt = /name="prompt" value="(\w+)"/.exec(await response.text())![1];
    response = await browser.fetch(address, {
      method: 'POST',
      body: new URLSearchParams({ prompt, login, password: 'any' }),
    });
  }
}
