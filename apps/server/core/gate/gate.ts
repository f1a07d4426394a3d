import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Refusal } from '#domain';
import type { Identity } from '../api/index.ts';
import { Authenticator, type Proof } from '../identity/authenticator.ts';
import { Cookies } from '../identity/sign-in/cookies.ts';
import type { RouteSpec } from '../api/route.ts';
import { ClusterBounds } from './cluster-bounds.ts';
import { RateLimits } from './rate-limits.ts';
import { authorize, onlyReads, type Rule } from '../access/rules.ts';

const SAFE_METHODS = new Set(['GET', 'HEAD']);

export function isQuery(request: FastifyRequest, rule: Rule): boolean {
  return SAFE_METHODS.has(request.method) || onlyReads(rule);
}

/** Every API request passes here first, before any of its body is read. */
@Injectable()
export class Gate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly cookies: Cookies,
    private readonly rateLimits: RateLimits,
    private readonly bounds: ClusterBounds,
  ) {}

  async admit(request: FastifyRequest, spec: RouteSpec): Promise<Identity | undefined> {
    const rule = spec.allow;
    if (rule === 'public') {
      this.rateLimits.chargeStranger(request.ip);
      refuseForgery(request);
      return undefined;
    }

    const proof = this.proofOf(request);
    const identity = await (isQuery(request, rule)
      ? this.authenticator.recall(proof)
      : this.authenticator.identify(proof));
    if (proof.kind === 'cookie') refuseForgery(request);
    this.rateLimits.chargeActor(identity.actor);
    authorize(identity.actor, rule, (request.params as { cluster?: string }).cluster);
    await this.bounds.enforce(identity.actor, request, spec);
    return identity;
  }

  proofOf(request: FastifyRequest): Proof {
    const bearer = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (bearer) return { kind: 'token', secret: bearer };
    const cookie = this.cookies.read(request, 'session');
    if (cookie) return { kind: 'cookie', secret: cookie };
    throw new Refusal(
      'unauthenticated',
      'not-signed-in',
      'The request has no token and no session.',
      'Sign in, or send the header "Authorization: Bearer TOKEN".',
    );
  }
}

/**
 * A browser adds cookies to a request that another site makes, but lets that site add a header only after asking
 * through CORS, which this server never grants.
 */
function refuseForgery(request: FastifyRequest): void {
  if (SAFE_METHODS.has(request.method) || request.headers['x-requested-with'] === 'tierline') return;
  throw new Refusal(
    'forbidden',
    'cross-site-request',
    'The request may have been made by another site.',
    'Send the header "X-Requested-With: tierline".',
  );
}
