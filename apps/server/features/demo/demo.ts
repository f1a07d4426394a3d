import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { type IssuedToken, NewAccessRequest, NewToken } from '#contracts';
import { type Actor, clusters, FIRST_ADMIN, Refusal, tenancy } from '#domain';
import { Database, EventStore, packagePath } from '#event-store';
import { readManifests } from '#manifests';
import { CreateCluster } from '../../core/clusters/commands/create-cluster.ts';
import { CreateTenant } from '../../core/tenants/commands.ts';
import { ReviewChange } from '../changes/commands/review-change.ts';
import { SubmitChange } from '../changes/commands/submit-change.ts';
import { GetChange } from '../changes/queries/get-change.ts';
import { ImportInventory } from '../../core/clusters/commands/import-inventory.ts';
import { SetGuarantee } from '../../core/clusters/commands/set-guarantee.ts';
import type { RequestContext } from '../../core/api/index.ts';
import { Authenticator } from '../../core/identity/authenticator.ts';
import { IssueToken } from '../../core/identity/commands/issue-token.ts';
import { Sessions } from '../../core/identity/sign-in/sessions.ts';
import { RequestAccess } from '../requests/commands/request-access.ts';
import { UploadTraffic } from '../traffic/intake/upload-traffic.ts';
import { Config, Lifecycle, Projector, Startup, type StartupTask } from '../../platform/index.ts';
import { type Ask, ASKS, CLUSTER, type DemoUser, type Episode, EPISODES, GUARANTEES, TENANTS, USERS } from './story.ts';
import { demoFlowLog } from './traffic.ts';

const SHOWN: readonly DemoUser[] = ['admin', 'reviewer', 'shop-dev', 'payments-dev', 'search-dev'];
const LIFETIME = '7d';
const DAY_MS = 86_400_000;
const POLL_MS = 25;
const PATIENCE_MS = 120_000;
const ADMIN = contextOf({ user: FIRST_ADMIN, role: 'admin', issuers: [], memberships: [] });

/** Plays the demo's story through the real commands, from where an earlier start left off, and prints new credentials. */
@Startup()
export class Demo implements StartupTask {
  readonly order = 10;
  private readonly tokens = new Map<DemoUser, IssuedToken>();

  constructor(
    private readonly config: Config,
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
    private readonly store: EventStore,
    private readonly db: Database,
    private readonly projector: Projector,
    private readonly authenticator: Authenticator,
    private readonly sessions: Sessions,
    private readonly lifecycle: Lifecycle,
  ) {}

  async run(): Promise<void> {
    if (!this.config.demo) return;
    // The demo hands out an admin token, which must never be a way into a server that is in real use.
    if (!(await this.store.load(clusters, CLUSTER)) && (await this.db.cluster.count()) > 0) {
      throw new Error(
        '--demo needs a store of its own, and this one already holds clusters. Give another --data folder.',
      );
    }
    // An admin may have deleted the demo's cluster, which must not keep the server from starting.
    if (!(await this.store.load(clusters, CLUSTER))?.deleted) await this.tellStory();
    await this.printCredentials();
  }

  private async tellStory(): Promise<void> {
    const played = await this.db.change.count({ where: { cluster: CLUSTER } });
    if (played === 0) await this.setUpCluster();
    for (const episode of EPISODES.slice(played)) await this.play(episode);
    const asked = await this.db.accessRequest.count({ where: { cluster: CLUSTER } });
    for (const ask of ASKS.slice(asked)) await this.ask(ask);
  }

  private async setUpCluster(): Promise<void> {
    process.stderr.write('Setting up the demo cluster...\n');
    if (!(await this.store.load(clusters, CLUSTER))) {
      await this.commands.execute(new CreateCluster(ADMIN, { name: CLUSTER, profile: 'openshift' }));
    }
    const names = await readdir(packagePath('examples/demo/cluster'));
    const { inventory, policies } = readManifests(await Promise.all(names.map((name) => example('cluster', name))));
    await this.commands.execute(
      new ImportInventory(ADMIN, { cluster: CLUSTER, request: { inventory, adopt: [...policies] } }),
    );

    const existing = await this.store.load(tenancy, CLUSTER);
    for (const [tenant, namespaces] of Object.entries(TENANTS)) {
      if (existing.some(({ name }) => name === tenant)) continue;
      await this.commands.execute(
        new CreateTenant(ADMIN, { cluster: CLUSTER, tenant: { name: tenant, namespaces: [...namespaces] } }),
      );
    }
    for (const { tenant, guarantee } of GUARANTEES) {
      await this.commands.execute(
        new SetGuarantee(ADMIN, { cluster: CLUSTER, tenant, name: guarantee.name, guarantee }),
      );
    }
    await this.projector.caughtUp();
    const upload = { cluster: CLUSTER, name: 'netobserv-last-week.jsonl', key: 'demo', bytes: demoFlowLog(Date.now()) };
    await this.commands.execute(new UploadTraffic(ADMIN, upload));
  }

  private async play({ file, author, title, description, review = [] }: Episode): Promise<void> {
    const request = { title, description, files: [await example('changes', file)] };
    const { result: id } = await this.commands.execute(new SubmitChange(await this.as(author), CLUSTER, request));
    await this.atRest(id);
    for (const [by, action, text] of review) {
      await this.commands.execute(new ReviewChange(await this.as(by), id, action, { text }));
      await this.atRest(id);
    }
  }

  private async ask({ requester, days, ...asked }: Ask): Promise<void> {
    const until = days === undefined ? undefined : new Date(Date.now() + days * DAY_MS).toISOString();
    const request = NewAccessRequest.parse({ ...asked, until });
    const { result } = await this.commands.execute(
      new RequestAccess(await this.as(requester), { cluster: CLUSTER, request }),
    );
    if (result.request === undefined) return;
    await this.projector.caughtUp();
    const { change } = await this.db.accessRequest.findUniqueOrThrow({ where: { id: result.request } });
    if (change !== null) await this.atRest(change);
  }

  private async atRest(id: number): Promise<void> {
    await this.projector.caughtUp();
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
      const { status } = await this.queries.execute(new GetChange(ADMIN.caller, id));
      if (status !== 'evaluating' && status !== 'approved') return;
    }
    throw new Error(`The demo's change ${id} did not come to rest. It needs a process with the worker role.`);
  }

  private async as(user: DemoUser): Promise<RequestContext> {
    const { token } = await this.tokenOf(user);
    return contextOf((await this.authenticator.identify({ kind: 'token', secret: token })).actor);
  }

  private async tokenOf(user: DemoUser): Promise<IssuedToken> {
    const { role } = USERS[user];
    const request = {
      user,
      ...USERS[user],
      label: 'demo',
      expiresIn: LIFETIME,
      ...(role === 'member' && { cluster: CLUSTER }),
    };
    const issued =
      this.tokens.get(user) ?? (await this.commands.execute(new IssueToken(ADMIN, NewToken.parse(request))));
    this.tokens.set(user, issued);
    return issued;
  }

  private async printCredentials(): Promise<void> {
    const lines = [
      '',
      `The demo cluster is named ${CLUSTER}. Open a link (each works once), or use a token with the CLI.`,
      'A browser holds one sign-in at a time. To be two people at once, open one link in a private window.',
    ];
    for (const user of SHOWN) {
      try {
        const { id, token } = await this.tokenOf(user);
        const { url } = await this.sessions.createLink(id, '1d');
        lines.push(
          '',
          `  ${user} (${USERS[user].role})`,
          `    ${url}`,
          `    export TIERLINE_SERVER=${this.lifecycle.url} TIERLINE_TOKEN=${token}`,
        );
      } catch (error) {
        // Whoever tries the demo may have deleted the tenant.
        if (!(error instanceof Refusal)) throw error;
        lines.push('', `  ${user}: ${error.message}`);
      }
    }
    process.stdout.write(`${lines.join('\n')}\n\n`);
  }
}

function contextOf(caller: Actor): RequestContext {
  return { caller, actor: caller.user };
}

async function example(folder: string, name: string): Promise<{ name: string; content: string }> {
  return { name, content: await readFile(packagePath(`examples/demo/${folder}/${name}`), 'utf8') };
}
