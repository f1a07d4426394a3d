import { createHmac } from 'node:crypto';
import type { DeliveryOutcome } from '#domain';
import { PROGRAM_VERSION } from '#event-store';
import { retryAfter } from '../../platform/index.ts';

const TIMEOUT_S = 10;
const ENCODED_SECRET = 'whsec_';
/** Slack says why in one word. Nothing else of an answer is kept, since the receiver may be any server. */
const SLACK_ERROR =
  /^(?:no_(?:text|service|service_id|team|active_hooks)|invalid_(?:payload|blocks|token)|channel_(?:is_archived|not_found)|action_prohibited|posting_to_general_channel_denied|team_disabled)$/;

/** The headers that Standard Webhooks lays down. */
export function signature(secret: string, id: string, body: string): Record<string, string> {
  const timestamp = Math.floor(Date.now() / 1000);
  // Not the `standardwebhooks` package: it decodes every secret as base64, and receivers rely on one without the prefix
  // being used as it is. Given the key, it would only replace the HMAC call. The tests verify the signatures with it.
  const key = secret.startsWith(ENCODED_SECRET) ? Buffer.from(secret.slice(ENCODED_SECRET.length), 'base64') : secret;
  const digest = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return { 'webhook-id': id, 'webhook-timestamp': String(timestamp), 'webhook-signature': `v1,${digest}` };
}

/** A failure is told in words that hold no address. */
export async function send(url: string, body: string, headers?: Record<string, string>): Promise<DeliveryOutcome> {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'user-agent': `tierline/${PROGRAM_VERSION}`, ...headers },
      body,
      // Only an admin chooses where notices go, and a redirect would let the receiver choose.
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_S * 1000),
    });
    if (!response.ok) return await refusal(response);
    await response.body?.cancel();
    return {};
  } catch (error) {
    const { name, cause } = error as Error & { cause?: { code?: string } };
    if (name === 'TimeoutError') return { failure: `The receiver did not answer within ${TIMEOUT_S} seconds.` };
    return { failure: `The receiver could not be reached${cause?.code ? ` (${cause.code})` : ''}.` };
  }
}

async function refusal({ status, headers, body }: Response): Promise<DeliveryOutcome> {
  const reader = body?.getReader();
  const start = Buffer.from(((await reader?.read())?.value as Uint8Array | undefined) ?? []).toString();
  await reader?.cancel();
  const answered = `The receiver answered with status ${status}${SLACK_ERROR.test(start) ? ` (${start})` : ''}.`;
  const failure = start === 'no_text' ? `${answered} Create the webhook again, with the format slack.` : answered;
  return status === 410 ? { failure, gone: true } : { failure, pausedUntil: retryAfter(headers)?.toISOString() };
}
