import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Token } from '#contracts';
import { type Actor, Refusal, type Role } from '#domain';
import type { CommandContext } from '#event-store';

export interface Identity {
  readonly actor: Actor;
  readonly token: Token;
  /** All that the user holds, in any cluster. */
  readonly roles: readonly Role[];
  readonly via: 'token' | 'cookie';
}

declare module 'fastify' {
  interface FastifyRequest {
    /** Set by the gate, on every route that is not public. */
    identity?: Identity;
  }
}

export interface RequestContext extends CommandContext {
  readonly caller: Actor;
}

/** The caller's `Identity`: their actor, and the token behind it. */
export const Identified = fromRequest(identityOf);

/** The caller's `Actor`. */
export const Caller = fromRequest((request) => identityOf(request).actor);

/** The `RequestContext` of a command. */
export const Context = fromRequest((request): RequestContext => {
  const caller = identityOf(request).actor;
  const key = idempotencyKey(request);
  const { id, method, url, body } = request;
  const { role, clusters } = caller;
  return {
    caller,
    actor: caller.user,
    requestId: id,
    // With the role in it, a user's weaker token cannot replay the answer that a stronger one got.
    ...(key && { idempotency: { key, request: { role, ...(clusters && { clusters }), method, url, body } } }),
  };
});

export function fromRequest(read: (request: FastifyRequest) => unknown): () => ParameterDecorator {
  return createParamDecorator((_: unknown, context: ExecutionContext) => read(context.switchToHttp().getRequest()));
}

export function identityOf({ identity, routeOptions }: FastifyRequest): Identity {
  if (!identity) throw new Error(`${routeOptions.url} is public, so it has no caller.`);
  return identity;
}

function idempotencyKey({ headers }: FastifyRequest): string | undefined {
  const key = headers['idempotency-key'];
  if (key === undefined || (typeof key === 'string' && /^[ -~]{1,255}$/.test(key))) return key;
  throw new Refusal(
    'invalid',
    'invalid-idempotency-key',
    'An Idempotency-Key is 1 to 255 printable ASCII characters.',
    'Use a new UUID for each command, and the same one when you retry it.',
  );
}
