import createClient from 'openapi-fetch';
import type { components, paths } from '#contracts/api';
import { actOnce } from './idempotency.ts';

export type Schemas = components['schemas'];
export type Problem = Pick<Schemas['Problem'], 'status' | 'code' | 'detail' | 'remedy' | 'problems'> & {
  requestId?: string;
};

export const API_ROOT = '/api/v1';

class ApiError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

function unreachable(status: number): ApiError {
  return new ApiError({
    status,
    code: 'unreachable',
    detail: 'The server cannot be reached.',
    remedy: 'Check your connection, then try again.',
  });
}

/** Throws an `ApiError` for anything but success. */
export const api = createClient<paths>({ baseUrl: API_ROOT, headers: { 'X-Requested-With': 'tierline' } });

api.use({
  async onResponse({ response }) {
    if (response.ok) return;
    // Anything else is a proxy's own error page.
    if (!response.headers.get('content-type')?.includes('problem+json')) throw unreachable(response.status);
    throw new ApiError((await response.json()) as Problem);
  },
  onError: ({ request }) => (request.signal.aborted ? undefined : unreachable(503)),
});
// Responses pass the last middleware first, so this one also sees those that the one above throws for.
api.use(actOnce());

/** The body of a successful call. */
export async function answer<Body>(call: Promise<{ data?: Body }>): Promise<Body> {
  return (await call).data as Body;
}

export function problemOf(error: unknown): Problem | undefined {
  return error instanceof ApiError ? error.problem : undefined;
}
