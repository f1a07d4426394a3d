import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { SignInLink } from '#contracts';
import { Refusal } from '#domain';
import { Database } from '#event-store';
import { Lifecycle } from '../../../platform/index.ts';
import type { Identity } from '../../api/index.ts';
import { Authenticator } from '../authenticator.ts';
import { lifetimeMs } from '../lifetime.ts';
import { digestOf, newSecret } from '../secrets.ts';
import { Cookies } from './cookies.ts';

export const SESSION_LIFETIME = '12h';

/** Sessions and sign-in links. Each rests on a token and ends with it, and any process can take it up. */
@Injectable()
export class Sessions {
  constructor(
    private readonly db: Database,
    private readonly cookies: Cookies,
    private readonly authenticator: Authenticator,
    private readonly lifecycle: Lifecycle,
  ) {}

  async open(reply: FastifyReply, tokenId: string): Promise<Identity> {
    const { secret, expiresAt } = await this.create('cookie', tokenId, SESSION_LIFETIME);
    const identity = await this.authenticator.identify({ kind: 'cookie', secret });
    this.cookies.set(reply, 'session', secret, expiresAt);
    return identity;
  }

  async close(reply: FastifyReply, secret: string): Promise<void> {
    await this.db.session.deleteMany({ where: { digest: digestOf(secret) } });
    this.authenticator.forget();
    this.cookies.clear(reply, 'session');
  }

  /** The code is in the fragment, which a browser keeps out of requests, and so out of logs and link previews. */
  async createLink(tokenId: string, lifetime: string): Promise<SignInLink> {
    const { secret, expiresAt } = await this.create('link', tokenId, lifetime);
    return { url: this.lifecycle.publicUrlOf(`/sign-in#link=${secret}`), expiresAt: expiresAt.toISOString() };
  }

  /** Uses a link up, and returns its token's id. */
  async redeemLink(code: string): Promise<string> {
    const where = { digest: digestOf(code), kind: 'link', expiresAt: { gt: new Date() } };
    const link = await this.db.session.findUnique({ where });
    // If two requests use the link at once, only one deletes the row.
    if (link && (await this.db.session.deleteMany({ where })).count === 1) return link.tokenId;
    throw new Refusal(
      'unauthenticated',
      'link-used',
      'This sign-in link has been used, or has expired.',
      'Sign in with your token, or get a new link from `tierline dashboard`.',
    );
  }

  private async create(
    kind: 'cookie' | 'link',
    tokenId: string,
    lifetime: string,
  ): Promise<{ secret: string; expiresAt: Date }> {
    const secret = newSecret();
    const expiresAt = new Date(Date.now() + lifetimeMs(lifetime));
    await this.db.session.deleteMany({ where: { expiresAt: { lte: new Date() } } });
    await this.db.session.create({ data: { digest: digestOf(secret), kind, tokenId, expiresAt } });
    return { secret, expiresAt };
  }
}
