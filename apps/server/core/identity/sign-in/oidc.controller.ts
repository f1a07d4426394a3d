import { Controller, Query, Req, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Refusal } from '#domain';
import { Route } from '../../api/index.ts';
import { SignOn } from './sign-on.ts';
import { lifetimeMs } from '../lifetime.ts';
import { Cookies } from './cookies.ts';
import { Attempt, IdentityProvider } from './identity-provider.ts';
import { Sessions } from './sessions.ts';

const ATTEMPT_LIFETIME = '10m';

/** A path on this server. To a browser, `//host` and `/\host` are other servers. */
const LocalPath = z
  .string()
  .max(1000)
  .regex(/^\/(?![/\\])[!-~]*$/, 'Must be a path on this server');
const Start = z.object({ next: LocalPath.default('/').describe('The page to open afterwards') });
const Pending = Attempt.extend(Start.shape);

@Controller()
export class OidcController {
  constructor(
    private readonly commands: CommandBus,
    private readonly provider: IdentityProvider,
    private readonly sessions: Sessions,
    private readonly cookies: Cookies,
  ) {}

  @Route('GET /sign-in/oidc', { summary: 'Go to the identity provider', allow: 'public', query: Start, status: 303 })
  startSingleSignOn(@Query('next') next: string, @Res({ passthrough: true }) reply: FastifyReply): Promise<void> {
    return redirect(reply, async () => {
      const { url, attempt } = await this.provider.begin();
      const expires = new Date(Date.now() + lifetimeMs(ATTEMPT_LIFETIME));
      this.cookies.set(reply, 'sign_in', new URLSearchParams({ ...attempt, next }).toString(), expires);
      return url;
    });
  }

  @Route('GET /sign-in/oidc/callback', {
    summary: 'Come back from the identity provider',
    allow: 'public',
    status: 303,
  })
  finishSingleSignOn(@Req() request: FastifyRequest, @Res({ passthrough: true }) reply: FastifyReply): Promise<void> {
    return redirect(reply, async () => {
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
      const account = await this.provider.finish(request.url, pending.data);
      const tokenId = await this.commands.execute(new SignOn(account, this.provider.settings.groups, request.id));
      await this.sessions.open(reply, tokenId);
      return pending.data.next;
    });
  }
}

/** A person is looking at this answer, so a refusal goes to the sign-in page, which explains its code. */
async function redirect(reply: FastifyReply, destination: () => Promise<string>): Promise<void> {
  try {
    reply.header('location', await destination());
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    reply.header('location', `/sign-in?error=${error.code}`);
  }
}
