import type { Command } from 'commander';
import { once, wholeNumber } from '../terminal/options.ts';
import { commandGroup } from './group.ts';
import { onDemand } from './on-demand.ts';

const actions = (): Promise<typeof import('../clusters/approval-rules.ts')> => import('../clusters/approval-rules.ts');

const CARD_DATA = 'card-data --cluster prod --into pci --group security';
const single = once('State a rule for each.');

export function register(program: Command): void {
  const group = {
    name: 'approval-rule',
    description: 'Say who must approve a change for what it opens, like code owners',
    example: `add ${CARD_DATA}`,
  };
  const command = commandGroup(program, group, (it) => it.requiredOption('--cluster <name>', 'the cluster'));

  command(
    'add <name>',
    'State a rule, replacing any of the same name',
    CARD_DATA,
    'consent --cluster prod --other-tenants',
  )
    .option('--group <name>', 'the sign-in group that must approve', single)
    .option('--into <selector>', 'what opens into namespaces with these labels, such as pci or env=prod', single)
    .option('--out-of <selector>', 'what opens out of namespaces with these labels', single)
    .option('--own-side-only', "leave out what opens only at the flow's other end")
    .option('--other-tenants', 'instead of a group: a tenant approves what another opens to it or from it')
    .option('--count <number>', 'how many approvals it asks of each (default: 1)', wholeNumber)
    .option('--reason <text>', 'why; tenants are shown this and the name')
    .action(onDemand(actions, 'add'));

  command('list', 'List the rules, with what they guard and who can approve', '--cluster prod').action(
    onDemand(actions, 'list'),
  );

  command('remove <name>', 'Remove a rule', 'card-data --cluster prod').action(onDemand(actions, 'remove'));
}
