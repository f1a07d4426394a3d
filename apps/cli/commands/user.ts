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
    description: 'List users, and take roles away',
    example: 'revoke-role shop-dev reviewer',
  });

  command('list', 'List users with their roles and tenants').action(async ({ output }: Output) => {
    const api = await connect();
    print(output, { items: await api.all('/users') }, ({ items }) =>
      table(items.map(toRow), ['USER', 'ROLES', 'TENANTS', 'SIGNS IN WITH']),
    );
  });

  command(
    'revoke-role <user> <role>',
    'Take a role from a user, ending its tokens and sessions',
    'shop-dev reviewer',
  ).action(async (user: string, role: Role, { output }: Output) => {
    await (await connect()).delete('/users/{user}/roles/{role}', { path: { user, role } });
    print(output, { user, revoked: role }, () => [`${user} no longer has the ${role} role.`]);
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

function toRow({ name, roles, tenants, singleSignOn }: User): string[] {
  const teams = tenants.map(({ cluster, tenant }) => `${cluster}/${tenant}`);
  return [name, roles.join(', '), teams.join(', '), singleSignOn ? 'single sign-on' : 'tokens'];
}
