import { FIRST_ADMIN, issueToken, revokeToken, type TokenSource, type User, users } from '#domain';
import { Blobs, EventStore, type Work } from '#event-store';
import { Config, Log, Projector, Startup, type StartupTask, SYSTEM } from '../../platform/index.ts';
import { digestOf, newToken, newTokenId, putCredential, readDigest } from './secrets.ts';
import { Sessions } from './sign-in/sessions.ts';

/** Gives a new server its first user, and keeps that user's token in step with TIERLINE_ADMIN_TOKEN. */
@Startup()
export class FirstAdmin implements StartupTask {
  constructor(
    private readonly config: Config,
    private readonly store: EventStore,
    private readonly blobs: Blobs,
    private readonly projector: Projector,
    private readonly sessions: Sessions,
    private readonly log: Log,
  ) {}

  run(): Promise<void> {
    const { adminToken } = this.config;
    return adminToken ? this.adopt(adminToken) : this.generate();
  }

  private async generate(): Promise<void> {
    const token = newToken();
    const { result: tokenId, position } = await this.store.execute(SYSTEM, async (work) => {
      // Loaded first, so that of several processes starting at once only one gets through.
      const admin = await work.load(users, FIRST_ADMIN);
      const anyUser = await this.store.readAll({ types: ['UserCreated'], limit: 1 });
      return anyUser.length > 0 ? undefined : this.issue(work, admin, token, 'first-start');
    });
    if (!tokenId) return;
    process.stdout.write(`The token of the first user, ${FIRST_ADMIN}, is shown only this once:\n  ${token}\n`);
    await this.projector.caughtUp(position);
    const link = await this.sessions.createLink(tokenId, '1d');
    process.stdout.write(`Or sign in to the dashboard with this one-time link:\n  ${link.url}\n`);
  }

  /** A new value replaces the one before it. A value that was revoked stays revoked, or a restart would undo that. */
  private async adopt(token: string): Promise<void> {
    await this.store.execute(SYSTEM, async (work) => {
      let admin = await work.load(users, FIRST_ADMIN);
      const earlier = await this.findEarlier(token);
      if (earlier) {
        if (admin.tokens.some(({ tokenId }) => tokenId === earlier)) return;
        this.log.warn({}, 'TIERLINE_ADMIN_TOKEN was revoked or replaced, and no longer works. Set a new value');
        return;
      }
      for (const { tokenId } of admin.tokens.filter(({ source }) => source === 'environment')) {
        admin = await work.decide(users, FIRST_ADMIN, (state) => revokeToken(state, FIRST_ADMIN, tokenId));
      }
      await this.issue(work, admin, token, 'environment');
    });
  }

  private async findEarlier(token: string): Promise<string | undefined> {
    for (const { event } of await this.store.readStream(users, FIRST_ADMIN)) {
      if (event.type !== 'TokenIssued' || !event.credential) continue;
      if ((await readDigest(this.blobs, event.credential)) === digestOf(token)) return event.tokenId;
    }
    return undefined;
  }

  private async issue(work: Work, admin: User, token: string, source: TokenSource): Promise<string> {
    const tokenId = newTokenId();
    const credential = await putCredential(this.blobs, token);
    work.append(
      users,
      FIRST_ADMIN,
      issueToken(admin, FIRST_ADMIN, { tokenId, role: 'admin', source, issuers: [], credential }),
    );
    return tokenId;
  }
}
