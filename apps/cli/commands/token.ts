import { type Command, Option } from 'commander';
import type { IssuedToken, Page, Role, Token } from '#contracts';
import type { Body } from '../client/index.ts';
import { roleWords } from '../render/roles.ts';
import { CommandError } from '../terminal/failure.ts';
import { repeatable } from '../terminal/options.ts';
import { print } from '../terminal/output.ts';
import { table } from '../terminal/text.ts';
import { connect } from './on-demand.ts';
import { commandGroup } from './group.ts';

const ROLES: readonly Role[] = ['admin', 'reviewer', 'member', 'viewer', 'pipeline', 'agent', 'collector'];

interface CreateOptions extends Omit<Body<'post', '/tokens'>, 'tenants' | 'cluster' | 'clusters'> {
  readonly cluster?: string[];
  readonly tenant?: string[];
  readonly output: string;
}

export function register(program: Command): void {
  const command = commandGroup(program, {
    name: 'token',
    description: 'Issue, list and revoke tokens',
    example: 'create --user shop-dev --role member --tenant shop',
  });

  command(
    'create',
    'Issue a token, creating its user and granting its role if need be',
    '--user reviewer --role reviewer',
    '--user dev-reviewer --role reviewer --cluster dev --cluster stage',
    '--user shop-dev --role member --tenant shop',
    '--user prod-agent --role agent --cluster prod --expires-in never',
  )
    .requiredOption('--user <name>', 'whose token it is')
    .addOption(new Option('--role <role>', 'the one role that the token acts in').choices(ROLES).makeOptionMandatory())
    .option('--tenant <name>', 'a tenant that the member joins (repeatable)', repeatable)
    .option(
      '--cluster <name>',
      "hold the role for this cluster only (repeatable for a reviewer, viewer or pipeline); for a member, the tenant's cluster",
      repeatable,
    )
    .option('--label <text>', 'what the token is for')
    .option('--expires-in <time>', 'such as 12h or 30d, or never (default: 90d)')
    .action(async ({ output, tenant: tenants, cluster: clusters = [], ...request }: CreateOptions) => {
      const api = await connect();
      const reach = clusters.length > 1 ? { clusters } : { cluster: clusters[0] };
      printIssued(output, await api.post('/tokens', { body: { ...request, ...reach, tenants } }));
    });

  command('list', "List your tokens, or as an admin everyone's", '--user shop-dev')
    .option('--user <name>', "only this user's")
    .option('--all', 'also those that have expired or been revoked')
    .action(async ({ output, user, all }: { user?: string; all?: boolean; output: string }) => {
      const api = await connect();
      print(output, { items: await api.all('/tokens', { query: { user, all: all?.toString() } }) }, tokenTable);
    });

  command('revoke', 'Revoke a token, and end its sessions', '4f1c9a7be02d5368')
    .argument('<id>', 'from `tierline token list`')
    .action(async (id: string, { output }: { output: string }) => {
      // A secret given by mistake would end up in the server's log of requests.
      if (!/^[0-9a-f]{16}$/.test(id))
        throw new CommandError("Give the token's id from `tierline token list`, not its secret.");
      await (await connect()).delete('/tokens/{id}', { path: { id } });
      print(output, { id, status: 'revoked' }, () => [`Revoked token ${id}.`]);
    });

  command(
    'recover',
    'Issue a one-day token for the user admin by writing to the data itself, which leaves an event. ' +
      'Stop an embedded server first; with DATABASE_URL it may keep running.',
    '--data /var/lib/tierline',
  )
    .summary('get back in as admin, from the machine that has the data')
    .option('--data <dir>', 'folder of the embedded database (default: .tierline)')
    .action(async ({ data, output }: { data?: string; output: string }) => {
      const { Config } = await import('../../server/platform/config.ts');
      const { recoverAdmin } = await import('../../server/core/identity/recover-admin.ts');
      printIssued(output, { ...(await recoverAdmin(new Config({ data }))), role: 'admin' });
    });
}

/** The secret stands alone on standard output, for a script to capture. */
function printIssued(
  output: string,
  issued: Pick<IssuedToken, 'id' | 'user' | 'role' | 'clusters' | 'token' | 'expiresAt'>,
): void {
  if (output === 'text') {
    const expiry = issued.expiresAt ? `expires ${issued.expiresAt}` : 'never expires';
    process.stderr.write(
      `Token ${issued.id} for ${issued.user} (${roleWords(issued)}) ${expiry}. It is shown only this once:\n`,
    );
  }
  print(output, issued, ({ token }) => [token]);
}

function tokenTable({ items }: Page<Token>): string[] {
  const rows = items.map((token) => {
    const { id, user, status, expiresAt, issuers, source, label } = token;
    const issuer = issuers.at(-1) ?? (source === 'issued' ? user : `(${source})`);
    return [id, user, roleWords(token), status, expiresAt?.slice(0, 10) ?? 'never', issuer, label];
  });
  return table(rows, ['ID', 'USER', 'ROLE', 'STATUS', 'EXPIRES', 'ISSUED BY', 'LABEL']);
}
