import { Injectable } from '@nestjs/common';
import * as oidc from 'openid-client';
import { z } from 'zod';
import { Refusal } from '#domain';
import { API_PREFIX } from '../../api/index.ts';
import { Config, Lifecycle, type OidcSettings } from '../../../platform/index.ts';
import { type Account, groupsIn, omitsGroups, userIn } from './account.ts';

const CALLBACK_PATH = `${API_PREFIX}/sign-in/oidc/callback`;
const TIMEOUT_S = 10;
const USUAL_SCOPES = 'openid email profile';
const GraphAnswer = z.object({ value: z.array(z.string()) });

/** What the browser keeps while it is away, so that only the sign-in it started can finish in it. */
export const Attempt = z.object({ verifier: z.string(), state: z.string(), nonce: z.string(), scope: z.string() });
export type Attempt = z.infer<typeof Attempt>;

/** OpenID Connect's authorization code flow, with PKCE. */
@Injectable()
export class IdentityProvider {
  // Found at first use, so that the server starts, and tokens work, while the provider is down.
  private discovered?: oidc.Configuration;

  constructor(
    private readonly config: Config,
    private readonly lifecycle: Lifecycle,
  ) {}

  get settings(): OidcSettings {
    if (this.config.oidc) return this.config.oidc;
    throw new Refusal('not-found', 'no-single-sign-on', 'This server has no single sign-on.', 'Sign in with a token.');
  }

  /** Dex sends groups only for the scope `groups`, and other providers refuse a scope that they do not know. */
  async begin(guessScopes = true): Promise<{ url: string; attempt: Attempt }> {
    return this.ask(async (client) => {
      const offersGroups = guessScopes && client.serverMetadata().scopes_supported?.includes('groups');
      const scope = this.settings.scopes ?? (offersGroups ? `${USUAL_SCOPES} groups` : USUAL_SCOPES);
      const [verifier, state, nonce] = [oidc.randomPKCECodeVerifier(), oidc.randomState(), oidc.randomNonce()];
      const url = oidc.buildAuthorizationUrl(client, {
        redirect_uri: this.lifecycle.publicUrlOf(CALLBACK_PATH),
        scope,
        state,
        nonce,
        code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
        code_challenge_method: 'S256',
      });
      return { url: url.href, attempt: { verifier, state, nonce, scope } };
    });
  }

  /** Keycloak offers every scope of its realm, and then refuses those that this client was not given. */
  refusedGuess(answer: { error?: string }, { scope }: Attempt): boolean {
    return answer.error === 'invalid_scope' && scope !== (this.settings.scopes ?? USUAL_SCOPES);
  }

  /** `callback` is the path and query that the provider sent the browser back to. */
  async finish(callback: string, { verifier, state, nonce }: Attempt): Promise<Account> {
    const { userClaim, groupsClaim } = this.settings;
    return this.ask(async (client) => {
      const tokens = await oidc.authorizationCodeGrant(client, new URL(this.lifecycle.publicUrlOf(callback)), {
        pkceCodeVerifier: verifier,
        expectedState: state,
        expectedNonce: nonce,
      });
      // With an expected nonce, the library refuses an answer that has no ID token.
      const known = tokens.claims() as oidc.IDToken;
      const isWhole = (userClaim in known && groupsClaim in known) || !client.serverMetadata().userinfo_endpoint;
      const claims = { ...(!isWhole && (await oidc.fetchUserInfo(client, tokens.access_token, known.sub))), ...known };
      const person = userIn(claims, userClaim);
      const groups = omitsGroups(claims, groupsClaim)
        ? await this.askGraph(client, tokens.access_token, person.user)
        : claims[groupsClaim];
      return { subject: claims.sub, ...person, groups: groupsIn(groups) };
    });
  }

  /** Entra's userinfo endpoint is a part of Microsoft Graph, so the access token goes to no host that has not had it. */
  private async askGraph(client: oidc.Configuration, accessToken: string, user: string): Promise<string[]> {
    const leftOut = (cause: string): Refusal =>
      new Refusal(
        'forbidden',
        'groups-left-out',
        `The identity provider left out the groups of ${user}, who has too many, and ${cause}. Their roles stay as they were.`,
        'Give the application the GroupMember.Read.All permission, or have Entra send only the groups assigned to it.',
      );
    const { userinfo_endpoint: userinfo } = client.serverMetadata();
    // An answer in ids would match no name, and so take every role away.
    if (!userinfo || ![...this.settings.groups.keys()].every((group) => z.guid().safeParse(group).success))
      throw leftOut('TIERLINE_OIDC_GROUPS does not name groups by the ids that Microsoft Graph gives');
    try {
      const response = await oidc.fetchProtectedResource(
        client,
        accessToken,
        new URL('/v1.0/me/getMemberGroups', userinfo),
        'POST',
        JSON.stringify({ securityEnabledOnly: false }),
        new Headers({ 'content-type': 'application/json' }),
      );
      if (!response.ok) throw new Error(`status ${response.status}`);
      return GraphAnswer.parse(await response.json()).value;
    } catch (error) {
      throw leftOut(`Microsoft Graph did not list them (${(error as Error).message})`);
    }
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
      if (error instanceof Refusal) throw error;
      // Not the error itself: its cause can hold the provider's whole answer, tokens included.
      const { message, code, error: answer, error_description: words, cause } = error as oidc.ResponseBodyError;
      const causes = [message, code, answer, words, cause instanceof Error && cause.message].filter(Boolean);
      throw new Refusal(
        'unauthenticated',
        'provider-failed',
        `The identity provider signed nobody in: ${causes.join('; ')}`,
        "Check the client's settings, and that the issuer speaks OpenID Connect, which OpenShift's OAuth server does not.",
      );
    }
  }
}
