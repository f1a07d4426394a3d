import { Controller, Query, Req, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Refusal } from '#domain';
import { Log } from '../../../platform/index.ts';
import { Route } from '../../api/index.ts';
import { SignOn } from './sign-on.ts';
import { lifetimeMs } from '../lifetime.ts';
import { Cookies } from './cookies.ts';
import { PEOPLES_ROLES } from './groups.ts';
import { Attempt, IdentityProvider } from './identity-provider.ts';
import { Sessions } from './sessions.ts';

const ATTEMPT_LIFETIME = '10m';

/** A path on this server. To a browser, `//host` and `/\host` are other servers. */
const LocalPath = z
  .string()
  .max(1000)
  .regex(/^\/(?![/\\])[!-~]*$/, 'Must be a path on this server');
const Start = z.object({
  next: LocalPath.default('/').describe('The page to open afterwards'),
  role: z.enum(PEOPLES_ROLES).optional().describe('The role to act in, if they hold it. By default, their strongest'),
});
type Start = z.infer<typeof Start>;
const Answer = z.object({ error: z.string().optional() });
const Pending = Attempt.extend(Start.shape);

@Controller()
export class OidcController {
  constructor(
    private readonly commands: CommandBus,
    private readonly provider: IdentityProvider,
    private readonly sessions: Sessions,
    private readonly cookies: Cookies,
    private readonly log: Log,
  ) {}

  @Route('GET /sign-in/oidc', { summary: 'Go to the identity provider', allow: 'public', query: Start, status: 303 })
  startSingleSignOn(@Query() start: Start, @Res({ passthrough: true }) reply: FastifyReply): Promise<void> {
    return this.redirect(reply, () => this.leave(reply, start));
  }

  @Route('GET /sign-in/oidc/callback', {
    summary: 'Come back from the identity provider',
    allow: 'public',
    query: Answer,
    status: 303,
  })
  finishSingleSignOn(
    @Query() answer: z.infer<typeof Answer>,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    return this.redirect(reply, async () => {
      const pending = Pending.safeParse(Object.fromEntries(new URLSearchParams(this.cookies.read(request, 'sign_in'))));
      this.cookies.clear(reply, 'sign_in');
      if (!pending.success) {
        throw new Refusal(
          'unauthenticated',
          'sign-in-expired',
          'This browser has no sign-in under way.',
          'Sign in again.',
        );
      }
      if (this.provider.refusedGuess(answer, pending.data)) return this.leave(reply, pending.data, false);
      const { role, next } = pending.data;
      const account = await this.provider.finish(request.url, pending.data);
      const tokenId = await this.commands.execute(new SignOn(account, this.provider.settings.groups, request.id, role));
      await this.sessions.open(reply, tokenId);
      return next;
    });
  }

  private async leave(reply: FastifyReply, start: Start, guessScopes?: boolean): Promise<string> {
    const { url, attempt } = await this.provider.begin(guessScopes);
    const expires = new Date(Date.now() + lifetimeMs(ATTEMPT_LIFETIME));
    this.cookies.set(reply, 'sign_in', new URLSearchParams({ ...start, ...attempt }).toString(), expires);
    return url;
  }

  /** A person is looking at this answer, so the sign-in page explains a refusal's code. Its cause is for the log. */
  private async redirect(reply: FastifyReply, destination: () => Promise<string>): Promise<void> {
    try {
      reply.header('location', await destination());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { code, message: reason, remedy } = error;
      this.log.warn({ code, reason, remedy }, 'Single sign-on failed');
      reply.header('location', `/sign-in?error=${code}`);
    }
  }
}
