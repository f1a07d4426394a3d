import { Injectable } from '@nestjs/common';
import * as oidc from 'openid-client';
import { z } from 'zod';
import { GroupName, UserName } from '#contracts';
import { Refusal } from '#domain';
import { API_PREFIX } from '../../api/index.ts';
import { Config, Lifecycle, Log, type OidcSettings } from '../../../platform/index.ts';

const CALLBACK_PATH = `${API_PREFIX}/sign-in/oidc/callback`;
const TIMEOUT_S = 10;

/** What the browser keeps while it is away, so that only the sign-in it started can finish in it. */
export const Attempt = z.object({ verifier: z.string(), state: z.string(), nonce: z.string() });
export type Attempt = z.infer<typeof Attempt>;

export interface Account {
  readonly subject: string;
  readonly user: string;
  readonly groups: readonly string[];
}

/** OpenID Connect's authorization code flow, with PKCE. */
@Injectable()
export class IdentityProvider {
  // Found at first use, so that the server starts, and tokens work, while the provider is down.
  private discovered?: oidc.Configuration;

  constructor(
    private readonly config: Config,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {}

  get settings(): OidcSettings {
    if (this.config.oidc) return this.config.oidc;
    throw new Refusal('not-found', 'no-single-sign-on', 'This server has no single sign-on.', 'Sign in with a token.');
  }

  async begin(): Promise<{ url: string; attempt: Attempt }> {
    const attempt = { verifier: oidc.randomPKCECodeVerifier(), state: oidc.randomState(), nonce: oidc.randomNonce() };
    const url = await this.ask(async (client) =>
      oidc.buildAuthorizationUrl(client, {
        redirect_uri: this.lifecycle.publicUrlOf(CALLBACK_PATH),
        scope: this.settings.scopes,
        state: attempt.state,
        nonce: attempt.nonce,
        code_challenge: await oidc.calculatePKCECodeChallenge(attempt.verifier),
        code_challenge_method: 'S256',
      }),
    );
    return { url: url.href, attempt };
  }

  /** `callback` is the path and query that the provider sent the browser back to. */
  async finish(callback: string, { verifier, state, nonce }: Attempt): Promise<Account> {
    const { userClaim, groupsClaim } = this.settings;
    const claims = await this.ask(async (client): Promise<oidc.UserInfoResponse> => {
      const tokens = await oidc.authorizationCodeGrant(client, new URL(this.lifecycle.publicUrlOf(callback)), {
        pkceCodeVerifier: verifier,
        expectedState: state,
        expectedNonce: nonce,
      });
      // With an expected nonce, the library refuses an answer that has no ID token.
      const known = tokens.claims() as oidc.IDToken;
      if ((userClaim in known && groupsClaim in known) || !client.serverMetadata().userinfo_endpoint) return known;
      return { ...(await oidc.fetchUserInfo(client, tokens.access_token, known.sub)), ...known };
    });
    const groups = [claims[groupsClaim]].flat().flatMap((group) => GroupName.safeParse(group).data ?? []);
    return { subject: claims.sub, user: userNameIn(claims, userClaim), groups };
  }

  private async ask<Answer>(question: (client: oidc.Configuration) => Promise<Answer>): Promise<Answer> {
    const { issuer, clientId, clientSecret } = this.settings;
    try {
      const url = new URL(issuer);
      this.discovered ??= await oidc.discovery(
        url,
        clientId,
        undefined,
        clientSecret ? oidc.ClientSecretBasic(clientSecret) : oidc.None(),
        { timeout: TIMEOUT_S, execute: url.protocol === 'http:' ? [oidc.allowInsecureRequests] : [] },
      );
      return await question(this.discovered);
    } catch (error) {
      // Not the error itself: its cause can hold the provider's whole answer, tokens included.
      const { message, code, error: answer } = error as Error & { code?: string; error?: string };
      this.log.warn({ reason: message, code, answer }, 'Single sign-on failed');
      throw new Refusal(
        'unauthenticated',
        'provider-failed',
        'The identity provider did not sign you in.',
        "Try again. An admin can find the cause in the server's log.",
      );
    }
  }
}

function userNameIn(claims: oidc.UserInfoResponse, claim: string): string {
  const value = claims[claim];
  // Only ASCII is folded: the lower case of the Kelvin sign is "k", which would make two people one.
  const name = UserName.safeParse(
    typeof value === 'string' && value.replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
  );
  const unverified = claim === 'email' && String(claims.email_verified) === 'false';
  if (name.success && !unverified) return name.data;
  throw new Refusal(
    'forbidden',
    'no-user-name',
    `Your account's ${claim} is missing, unverified, or not usable as a user name.`,
    'Verify it with your identity provider, or ask an admin to check TIERLINE_OIDC_USER_CLAIM.',
  );
}
