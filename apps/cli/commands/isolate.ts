import { type Command, Option } from 'commander';
import { configOption, trafficOption, withClusterOptions, withInputOptions } from '../input/options.ts';
import { examples, outputOption, repeatable, wholeNumber } from '../terminal/options.ts';
import { onDemand } from './on-demand.ts';

export function register(program: Command): void {
  const mode = new Option(
    '--mode <mode>',
    "deny is final; pass and baseline leave it to tenants' own policies, over a baseline that denies (default: the installed one, else deny)",
  );
  const remove = new Option('--remove', 'take the isolation away');
  withClusterOptions(withInputOptions(program.command('isolate')))
    .description('Write the admin policies that keep tenants apart, and prove them. Exits 1 if tenants still connect.')
    .requiredOption('--label <key>', 'the namespace label whose values are the tenants')
    .addOption(mode.choices(['deny', 'pass', 'baseline']))
    .option('--priority <number>', 'place the policies from here on (default: after the installed ones)', wholeNumber)
    .option('--reserve <value>', 'give a tenant its code before it has a namespace; repeatable', repeatable)
    .option('--prune', 'free the codes of tenants that have no namespace')
    .addOption(remove.conflicts(['mode', 'priority', 'reserve', 'prune']))
    .addOption(new Option('--check', 'exit 1 too if the policies are not up to date').conflicts('submit'))
    .option('--submit', 'with --cluster, submit them as a change')
    .option('--title <text>', 'the title of that change')
    .option('--wait', "wait until that change's next step is a person's")
    .addOption(configOption())
    .addOption(trafficOption().conflicts('cluster'))
    .addOption(outputOption())
    .addHelpText(
      'after',
      examples(
        'isolate --label tenant -f cluster/ > isolation.yaml',
        'isolate --label tenant --cluster prod --submit --wait',
      ),
    )
    .action(onDemand(() => import('../analysis/isolate.ts'), 'runIsolate'));
}
