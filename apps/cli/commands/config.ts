import type { Command } from 'commander';
import { commandGroup } from './group.ts';
import { onDemand } from './on-demand.ts';

const actions = (): Promise<typeof import('../tenants/configuration.ts')> => import('../tenants/configuration.ts');

export function register(program: Command): void {
  const command = commandGroup(program, {
    name: 'config',
    description: 'Keep tenants, gates, guarantees and roles in one file',
    example: 'apply -f tierline.yaml --dry-run',
  });

  command(
    'apply',
    'Apply a configuration file: all of it, or nothing',
    '-f tierline.yaml --dry-run',
    '-f tierline.yaml',
  )
    .requiredOption('-f, --file <path>', 'YAML or JSON, or - for standard input')
    .option('--dry-run', 'only say what it would add, change and remove')
    .option('--prune', "also remove what the file's sections lack")
    .option('--digest <digest>', "a dry run's: refuse if the file would now do something else")
    .action(onDemand(actions, 'apply'));

  command('export', 'Print the configuration as a file that changes nothing when applied', '> tierline.yaml')
    .option('--cluster <name>', "only this cluster's sections, without users and orders")
    .action(onDemand(actions, 'exportFile'));
}
