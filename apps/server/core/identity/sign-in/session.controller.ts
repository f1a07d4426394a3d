import { Body, Controller, Req, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Me, SignIn, SignInLink, SignInMethods } from '#contracts';
import { Refusal } from '#domain';
import { type Identity, Context, Identified, type RequestContext, Route } from '../../api/index.ts';
import { Config } from '../../../platform/index.ts';
import { Authenticator } from '../authenticator.ts';
import { RevokeToken } from '../commands/revoke.ts';
import { meView } from '../views.ts';
import { Cookies } from './cookies.ts';
import { Sessions } from './sessions.ts';

const LINK_LIFETIME = '10m';

@Controller()
export class SessionController {
  constructor(
    private readonly config: Config,
    private readonly commands: CommandBus,
    private readonly authenticator: Authenticator,
    private readonly sessions: Sessions,
    private readonly cookies: Cookies,
  ) {}

  @Route('GET /sign-in', { summary: 'The ways to sign in', allow: 'public', returns: SignInMethods })
  getSignInMethods(): SignInMethods {
    return { singleSignOn: this.config.oidc !== undefined };
  }

  @Route('POST /session', {
    summary: 'Sign in with a token or a link, and get a session cookie',
    allow: 'public',
    body: SignIn,
    bodyLimit: 4096,
    returns: Me,
  })
  async signIn(@Body() body: SignIn, @Res({ passthrough: true }) reply: FastifyReply): Promise<Me> {
    const tokenId =
      'link' in body
        ? await this.sessions.redeemLink(body.link)
        : (await this.authenticator.identify({ kind: 'token', secret: body.token })).token.id;
    return meView(await this.sessions.open(reply, tokenId));
  }

  @Route('DELETE /session', { summary: 'Sign out', allow: 'signed-in' })
  async signOut(
    @Context() context: RequestContext,
    @Identified() { token }: Identity,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    if (token.source === 'single-sign-on') await this.commands.execute(new RevokeToken(context, { tokenId: token.id }));
    const secret = this.cookies.read(request, 'session');
    if (secret) await this.sessions.close(reply, secret);
  }

  @Route('POST /me/sign-in-links', {
    summary: 'Get a link that signs a browser in with your token, once',
    allow: 'signed-in',
    returns: SignInLink,
    status: 201,
  })
  createSignInLink(@Identified() { token, via }: Identity): Promise<SignInLink> {
    // Otherwise a stolen session could renew itself for as long as its token lives.
    if (via === 'cookie') {
      throw new Refusal(
        'forbidden',
        'needs-token',
        'A session cannot make a sign-in link.',
        'Run `tierline dashboard`.',
      );
    }
    return this.sessions.createLink(token.id, LINK_LIFETIME);
  }
}
