import { type Command, Option } from 'commander';
import { withInputOptions } from '../input/options.ts';
import { examples, outputOption } from '../terminal/options.ts';
import { onDemand } from './on-demand.ts';

export function register(program: Command): void {
  const target = new Option('--to <form>', 'cnp for ClusterNetworkPolicy; anp for AdminNetworkPolicy and its baseline');
  withInputOptions(program.command('convert'))
    .description('Rewrite the admin policies for the other API version, and prove that nothing changes for any pod.')
    .addOption(target.choices(['cnp', 'anp']).makeOptionMandatory())
    .addOption(outputOption())
    .addHelpText('after', examples('convert -f cluster/ --to cnp > cluster-network-policies.yaml'))
    .action(onDemand(() => import('../analysis/convert.ts'), 'runConvert'));
}
