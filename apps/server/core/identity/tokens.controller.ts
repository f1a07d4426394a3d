import { Body, Controller, Param, Query } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { IssuedToken, NewOwnToken, NewToken, type Page, pageOf, Token, TokenQuery } from '#contracts';
import { type Actor, Refusal } from '#domain';
import { type Identity, Caller, Context, Identified, type RequestContext, Route } from '../api/index.ts';
import { IssueToken } from './commands/issue-token.ts';
import { RevokeToken } from './commands/revoke.ts';
import { lifetimeMs } from './lifetime.ts';
import { ListTokens } from './queries.ts';

/** Bounds how long someone keeps their access after the identity provider has dropped them. */
const LONGEST_OWN_TOKEN = '30d';

@Controller()
export class TokensController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
  ) {}

  @Route('POST /tokens', {
    summary: 'Issue a token, creating its user and granting its role if need be',
    allow: 'administer',
    body: NewToken,
    returns: IssuedToken,
    status: 201,
  })
  createToken(@Context() context: RequestContext, @Body() body: NewToken): Promise<IssuedToken> {
    return this.commands.execute(new IssueToken(context, body));
  }

  @Route('POST /me/tokens', {
    summary: 'Issue a token for yourself, after single sign-on',
    allow: 'signed-in',
    body: NewOwnToken,
    returns: IssuedToken,
    status: 201,
  })
  createOwnToken(
    @Context() context: RequestContext,
    @Identified() { token }: Identity,
    @Body() body: NewOwnToken,
  ): Promise<IssuedToken> {
    // A token that could issue others would outlive its own expiry and revocation.
    if (token.source !== 'single-sign-on') {
      throw new Refusal(
        'forbidden',
        'needs-single-sign-on',
        'You can issue your own token only after single sign-on.',
        'Sign in through your identity provider, or ask an admin for a token.',
      );
    }
    if (lifetimeMs(body.expiresIn) > lifetimeMs(LONGEST_OWN_TOKEN)) {
      throw new Refusal(
        'invalid',
        'lifetime-too-long',
        `A token that you issue yourself lasts at most ${LONGEST_OWN_TOKEN}.`,
        'Choose a shorter time.',
      );
    }
    return this.commands.execute(new IssueToken(context, { ...body, user: token.user, role: token.role, tenants: [] }));
  }

  @Route('GET /tokens', {
    summary: "List your tokens, or as an admin everyone's",
    allow: 'signed-in',
    query: TokenQuery,
    returns: pageOf(Token),
  })
  listTokens(@Caller() caller: Actor, @Query() query: TokenQuery): Promise<Page<Token>> {
    return this.queries.execute(new ListTokens({ caller, query }));
  }

  @Route('DELETE /tokens/:id', { summary: "Revoke your token, or as an admin anyone's", allow: 'signed-in' })
  revokeToken(@Context() context: RequestContext, @Param('id') id: string): Promise<void> {
    return this.commands.execute(new RevokeToken(context, { tokenId: id }));
  }
}
