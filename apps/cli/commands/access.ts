import type { Command } from 'commander';
import type { CloseOptions } from '../requests/access.ts';
import { wholeNumber } from '../terminal/options.ts';
import { commandGroup } from './group.ts';
import { onDemand } from './on-demand.ts';

export function register(program: Command): void {
  const command = commandGroup(program, {
    name: 'access',
    description: 'Ask for a connection without writing YAML',
    example: 'request --cluster prod --from shop/web --to payments/api --port 8443 --reason Checkout',
  });
  const actions = (): Promise<typeof import('../requests/access.ts')> => import('../requests/access.ts');

  command(
    'request',
    'Ask for access. Exits 1 if it has to go to the admins',
    '--cluster prod --from shop/web --to payments/api --port 8443 --reason "Checkout"',
  )
    .requiredOption('--cluster <name>', 'the cluster')
    .requiredOption('--from <end>', 'namespace/workload, or a CIDR outside the cluster')
    .requiredOption('--to <end>', 'the same, or service:NAMESPACE/NAME')
    .requiredOption('--port <port>', 'such as 8443 or udp/53')
    .option('--reason <text>', 'why it is needed, for those who approve (required, except with --dry-run)')
    .option('--until <when>', 'when its revert is to be submitted: a time, or a span such as 14d')
    .option('--dry-run', 'show what it would take, and store nothing')
    .action(onDemand(actions, 'ask'));

  command('list', 'List the requests made and received, newest first', '--cluster prod')
    .requiredOption('--cluster <name>', 'the cluster')
    .action(onDemand(actions, 'list'));

  command('show', 'Show a request', '7')
    .argument('<id>', "the request's number", wholeNumber)
    .action(onDemand(actions, 'show'));

  const closings = [
    ['grant', 'granted', 'Close a request that is with the admins, once a change has allowed its flow'],
    ['decline', 'declined', 'Decline a request that is with the admins'],
    ['withdraw', 'withdrawn', 'Withdraw your request from the admins'],
  ] as const;
  for (const [name, outcome, description] of closings) {
    command(name, description, '7')
      .argument('<id>', "the request's number", wholeNumber)
      .option('-m, --comment <text>', 'a comment')
      .action(async (id: number, options: CloseOptions) => (await actions()).close(id, outcome, options));
  }

  command(
    'template',
    "Print a policy for a namespace's common need, or list those there are",
    'dns --cluster prod --namespace shop > dns.yaml',
  )
    .argument('[name]', 'dns, router, monitoring, same-namespace or default-deny')
    .requiredOption('--cluster <name>', 'the cluster')
    .requiredOption('-n, --namespace <name>', 'the namespace that it is for')
    .action(onDemand(actions, 'template'));
}
