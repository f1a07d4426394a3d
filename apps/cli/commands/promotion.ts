import { type Command, Option } from 'commander';
import { repeatable, wholeNumber } from '../terminal/options.ts';
import { commandGroup } from './group.ts';
import { onDemand } from './on-demand.ts';

const STATUSES = ['under-way', 'stopped', 'completed', 'cancelled', 'left-order', 'by-hand'];
const actions = (): Promise<typeof import('../promotion/actions.ts')> => import('../promotion/actions.ts');
const orders = (): Promise<typeof import('../promotion/orders.ts')> => import('../promotion/orders.ts');

export function register(program: Command): void {
  const command = commandGroup(program, {
    name: 'promotion',
    description: 'Follow changes through the clusters, and see which policies differ between them',
    example: 'list --status stopped',
  });
  const onChange = (...what: Parameters<typeof command>): Command =>
    command(...what).argument('<id>', 'the number of any of its changes', wholeNumber);

  command('list', 'List where changes have got to, newest first', '--status stopped')
    .addOption(new Option('--status <status>', 'only those with this status').choices(STATUSES))
    .option('--cluster <name>', 'only those that have a change in this cluster')
    .option('--search <text>', "a change's number, or a part of its title or of a namespace that it edits")
    .action(onDemand(actions, 'list'));
  onChange('show', 'Show where one change has got to, and what it waits for', '42').action(onDemand(actions, 'show'));
  onChange('resume', 'Let a stopped or cancelled promotion go on', '42').action(onDemand(actions, 'resume'));
  onChange('cancel', 'Keep a change from going any further', '42 --reason "Only for dev"')
    .option('--reason <text>', 'why')
    .action(onDemand(actions, 'cancel'));
  command('diff [clusters...]', 'List the policies that differ between clusters; by default, all', 'stage prod')
    .option('--search <text>', "a part of a policy's id")
    .action(onDemand(actions, 'diff'));

  const order = commandGroup(program, {
    name: 'order',
    description: 'Put clusters in an order that merged changes go through',
    example: 'set main dev:1h stage:1d prod',
  });
  order(
    'set <name> <clusters...>',
    'Create or replace an order. CLUSTER:SPAN says how long a change soaks there',
    'main dev:1h stage:1d prod',
  )
    .option('--without-agent <cluster>', 'there, count a change as in force once exported; repeatable', repeatable)
    .action(onDemand(orders, 'set'));
  order('list', 'List the orders').action(onDemand(orders, 'list'));
  order('delete <name>', 'Delete an order; changes on their way stay where they are', 'main').action(
    onDemand(orders, 'remove'),
  );
}
