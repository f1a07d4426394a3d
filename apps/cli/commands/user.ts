import type { Command } from 'commander';
import type { Role, User } from '#contracts';
import type { Output } from '../terminal/options.ts';
import { print } from '../terminal/output.ts';
import { table } from '../terminal/text.ts';
import { connect } from './on-demand.ts';
import { commandGroup } from './group.ts';

export function register(program: Command): void {
  const command = commandGroup(program, {
    name: 'user',
    description: 'List users, put them in groups, and take roles away',
    example: 'revoke-role shop-dev reviewer',
  });

  command('list', 'List users with their roles, tenants and groups', '--group security')
    .option('--group <name>', 'only those in this group')
    .action(async ({ output, group }: Output & { group?: string }) => {
      const api = await connect();
      print(output, { items: await api.all('/users', { query: { group } }) }, ({ items }) =>
        table(items.map(toRow), ['USER', 'ROLES', 'TENANTS', 'SIGNS IN WITH', 'GROUPS']),
      );
    });

  command(
    'join <user> <group>',
    'Put a user who has no single sign-on in a group, for which they can then approve',
    'auditor security',
  ).action(async (user: string, group: string, { output }: Output) => {
    await (await connect()).patch('/users/{user}/groups', { path: { user }, body: { add: [group] } });
    print(output, { user, joined: group }, () => [`${user} is in group ${group}.`]);
  });

  command('leave <user> <group>', 'Take a user out of a group', 'auditor security').action(
    async (user: string, group: string, { output }: Output) => {
      await (await connect()).patch('/users/{user}/groups', { path: { user }, body: { remove: [group] } });
      print(output, { user, left: group }, () => [`${user} is no longer in group ${group}.`]);
    },
  );

  command(
    'revoke-role <user> <role>',
    'Take a role from a user, ending its tokens and sessions',
    'shop-dev reviewer',
    'dev-reviewer reviewer --cluster stage',
  )
    .option('--cluster <name>', 'take it for this cluster only (default: wherever they hold it)')
    .action(async (user: string, role: Role, { output, cluster }: Output & { cluster?: string }) => {
      await (await connect()).delete('/users/{user}/roles/{role}', { path: { user, role }, query: { cluster } });
      print(output, { user, revoked: role, cluster }, () => [
        `${user} no longer has the ${role} role${cluster ? ` in ${cluster}` : ''}.`,
      ]);
    });

  command(
    'remove <user>',
    'Remove a user, with their roles, tokens and tenants; their history stays',
    'shop-dev',
  ).action(async (user: string, { output }: Output) => {
    await (await connect()).delete('/users/{user}', { path: { user } });
    print(output, { removed: user }, () => [`Removed ${user}.`]);
  });
}

function toRow({ name, roles, clusterRoles, tenants, groups, singleSignOn }: User): string[] {
  const teams = tenants.map(({ cluster, tenant }) => `${cluster}/${tenant}`);
  const held = [...roles, ...clusterRoles.map(({ role, cluster }) => `${role}@${cluster}`)];
  return [name, held.join(', '), teams.join(', '), singleSignOn ? 'single sign-on' : 'tokens', groups.join(', ')];
}
