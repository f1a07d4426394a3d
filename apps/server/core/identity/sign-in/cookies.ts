import { Injectable } from '@nestjs/common';
import type { CookieSerializeOptions } from '@fastify/cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Config } from '../../../platform/index.ts';

/** `sign_in` carries a single sign-on from its start to the provider's answer. */
type CookieName = 'session' | 'sign_in';

@Injectable()
export class Cookies {
  private readonly prefix: string;
  private readonly options: CookieSerializeOptions;

  constructor(config: Config) {
    const secure = config.publicUrl?.startsWith('https:') ?? false;
    // A browser lets no other host of the domain set a `__Host-` cookie, but takes one only over HTTPS.
    this.prefix = secure ? '__Host-tierline_' : 'tierline_';
    // Lax, not Strict: the identity provider's redirect and a link to a change both arrive from another site.
    this.options = { httpOnly: true, sameSite: 'lax', path: '/', secure };
  }

  read(request: FastifyRequest, name: CookieName): string | undefined {
    return request.cookies[this.prefix + name];
  }

  set(reply: FastifyReply, name: CookieName, value: string, expires: Date): void {
    reply.setCookie(this.prefix + name, value, { ...this.options, expires });
  }

  clear(reply: FastifyReply, name: CookieName): void {
    reply.clearCookie(this.prefix + name, this.options);
  }
}
