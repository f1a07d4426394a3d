import { createHmac } from 'node:crypto';
import { PROGRAM_VERSION } from '#event-store';

const TIMEOUT_S = 10;
const ENCODED_SECRET = 'whsec_';

interface Message {
  readonly url: string;
  readonly secret: string;
  readonly id: string;
  readonly body: string;
}

/** Posts a message signed as Standard Webhooks lays down. Returns why it failed, in words that hold no address. */
export async function send({ url, secret, id, body }: Message): Promise<string | undefined> {
  const timestamp = Math.floor(Date.now() / 1000);
  // Not the `standardwebhooks` package: it decodes every secret as base64, and receivers rely on one without the prefix
  // being used as it is. Given the key, it would only replace the HMAC call. The tests verify the signatures with it.
  const key = secret.startsWith(ENCODED_SECRET) ? Buffer.from(secret.slice(ENCODED_SECRET.length), 'base64') : secret;
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'user-agent': `tierline/${PROGRAM_VERSION}`,
        'webhook-id': id,
        'webhook-timestamp': String(timestamp),
        'webhook-signature': `v1,${signature}`,
      },
      body,
      // Only an admin chooses where notices go, and a redirect would let the receiver choose.
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_S * 1000),
    });
    await response.body?.cancel();
    return response.ok ? undefined : `The receiver answered with status ${response.status}.`;
  } catch (error) {
    const { name, cause } = error as Error & { cause?: { code?: string } };
    if (name === 'TimeoutError') return `The receiver did not answer within ${TIMEOUT_S} seconds.`;
    return `The receiver could not be reached${cause?.code ? ` (${cause.code})` : ''}.`;
  }
}
