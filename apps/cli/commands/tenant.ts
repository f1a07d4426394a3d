import type { Command } from 'commander';
import { repeatable } from '../terminal/options.ts';
import { commandGroup } from './group.ts';
import { onDemand } from './on-demand.ts';

const actions = (): Promise<typeof import('../tenants/actions.ts')> => import('../tenants/actions.ts');
const rules = (): Promise<typeof import('../tenants/rules.ts')> => import('../tenants/rules.ts');

const SELECTOR = "own the namespaces with these labels, in kubectl's notation; if repeated, all must hold";
const SEARCH = "only those with this text in a tenant's, namespace's, member's or group's name";
const DRY_RUN = 'only say what it would do';

function onCluster(command: Command): Command {
  return command.requiredOption('--cluster <name>', "the tenant's cluster");
}

export function register(program: Command): void {
  const group = {
    name: 'tenant',
    description: 'Give teams their namespaces and members',
    example: 'create shop --cluster prod --namespace shop',
  };
  const command = commandGroup(program, group, onCluster);

  command(
    'create <name>',
    'Create a tenant',
    'shop --cluster prod --namespace shop --namespace shop-jobs',
    'shop --cluster prod --selector team=shop --group team-shop',
  )
    .option('--namespace <name...>', 'a namespace that it owns (repeatable)')
    .option('--selector <labels>', SELECTOR, repeatable)
    .option('--pattern <pattern...>', "own the namespaces whose name fits, such as 'shop-*' (repeatable)")
    .option('--group <name...>', 'a group whose users are its members (repeatable)')
    .action(onDemand(actions, 'create'));

  command('list', "List a cluster's tenants", '--cluster prod')
    .option('--search <text>', SEARCH)
    .action(onDemand(actions, 'list'));

  command('show <name>', 'Show a tenant', 'shop --cluster prod').action(onDemand(actions, 'show'));

  command('edit <name>', 'Change its namespaces and members', 'shop --cluster prod --add-namespace shop-cache')
    .option('--add-namespace <name...>', 'a namespace to take (repeatable)')
    .option('--remove-namespace <name...>', 'a namespace to release (repeatable)')
    .option('--selector <labels>', SELECTOR, repeatable)
    .option('--no-selector', 'own no namespace by its labels')
    .option('--add-pattern <pattern...>', 'a pattern of names to take (repeatable)')
    .option('--remove-pattern <pattern...>', 'a pattern to release (repeatable)')
    .option('--add-member <user...>', 'a user to add (repeatable)')
    .option('--remove-member <user...>', 'a user to remove (repeatable)')
    .option('--add-group <name...>', 'a group whose users are to be members (repeatable)')
    .option('--remove-group <name...>', 'a group to remove (repeatable)')
    .action(onDemand(actions, 'edit'));

  command('rename <name> <new-name>', 'Rename a tenant; all that it has follows', 'shop store --cluster prod').action(
    onDemand(actions, 'rename'),
  );

  command('delete <name>', 'Delete a tenant; its policies stay, and its guarantees end', 'shop --cluster prod').action(
    onDemand(actions, 'remove'),
  );

  command(
    'conflicts',
    'List the namespaces that match a tenant and belong to none. Exits 1 if there are any.',
    '--cluster prod',
  ).action(onDemand(actions, 'conflicts'));

  registerRules(program);
}

function registerRules(program: Command): void {
  const example = "teams --cluster prod --label team --group 'team-{value}'";
  const group = {
    name: 'tenant-rule',
    description: 'Make a tenant for each value of a namespace label',
    example: `set ${example}`,
  };
  const command = commandGroup(program, group, onCluster);

  command('set <name>', 'Create a rule, or replace the one of that name', example)
    .requiredOption('--label <key>', 'the namespace label')
    .option('--selector <labels>', "only the namespaces with these labels, in kubectl's notation", repeatable)
    .option('--tenant <template>', "each tenant's name", '{value}')
    .option('--group <template...>', 'a group whose users are its members (repeatable)')
    .option('--dry-run', DRY_RUN)
    .action(onDemand(rules, 'set'));

  command('list', "List a cluster's rules", '--cluster prod').action(onDemand(rules, 'list'));

  command('remove <name>', 'Remove a rule, and its tenants that have nothing of their own', 'teams --cluster prod')
    .option('--dry-run', DRY_RUN)
    .action(onDemand(rules, 'remove'));
}
