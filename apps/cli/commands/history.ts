import { type Command, Option } from 'commander';
import { namespaceName, withClusterOptions, withInputOptions } from '../input/options.ts';
import { examples, outputOption, repeatable, wholeNumber } from '../terminal/options.ts';
import { commandGroup } from './group.ts';
import { onDemand } from './on-demand.ts';

export function register(program: Command): void {
  const command = commandGroup(program, {
    name: 'revision',
    description: "Look through a cluster's revisions",
    example: 'list --cluster prod --flagged',
  });

  command('list', 'List revisions, newest first', '--cluster prod --flagged')
    .requiredOption('--cluster <name>', 'whose revisions')
    .option('--flagged', 'only updates that opened connections or broke a guarantee')
    .option('--limit <count>', 'how many to list, at most 1000', wholeNumber, 50)
    .action(onDemand(() => import('../clusters/history.ts'), 'listRevisions'));

  command('show', 'Show what made a revision, with its findings and impact', '12 --cluster prod')
    .argument('<number>', 'the revision', wholeNumber)
    .requiredOption('--cluster <name>', 'whose revision')
    .action(onDemand(() => import('../clusters/history.ts'), 'showRevision'));

  program
    .command('blame')
    .description("Name the change or update that last flipped a flow's verdict, and who wrote and approved its rules")
    .option('--cluster <name>', 'its cluster (default: the only one that you can see)')
    .requiredOption('--from <endpoint>', 'namespace/workload, namespace/pod, node:NAME or an IP address')
    .requiredOption('--to <endpoint>', 'the same, or service:NAMESPACE/NAME')
    .requiredOption('--port <port>', 'such as 443, udp/53 or sctp/9000')
    .option('--revision <number>', 'look back from this revision (default: the last)', wholeNumber)
    .addOption(outputOption())
    .addHelpText('after', examples('blame --cluster prod --from shop/web --to payments/api --port 8443'))
    .action(onDemand(() => import('../history/blame.ts'), 'runBlame'));

  withClusterOptions(withInputOptions(program.command('report')))
    .description('List what reaches a namespace and what it reaches: by which rule, who approved that, and since when')
    .requiredOption('-n, --namespace <name>', 'the namespace', namespaceName)
    .option('--at <date>', 'as it was at the end of this day in UTC, or at a time such as 2026-03-01T09:00:00+01:00')
    .addOption(new Option('--direction <way>', 'only this part').choices(['in', 'out', 'within']))
    .option('--search <text>', 'only connections with this in the name of an end; addresses go by (outside)')
    .option('--limit <count>', 'the most pairs to list; a server lists no more than the default', wholeNumber, 50_000)
    .option(
      '--search-seconds <seconds>',
      'how long to search the history for dates, up to 240 (default: 20)',
      wholeNumber,
    )
    .addOption(outputOption('csv', 'html'))
    .addHelpText(
      'after',
      examples(
        'report --cluster prod -n payments',
        'report --cluster prod -n payments --at 2026-03-31 -o html > payments.html',
        'report -f cluster/ -n payments -o csv',
      ),
    )
    .action(onDemand(() => import('../history/report.ts'), 'runReport'));

  program
    .command('audit')
    .description('List or export who did what and when, newest first')
    .option('--cluster <name>', 'only in this cluster')
    .option('--actor <user>', 'only by this user, or by system')
    .option('--type <type>', 'only events of this type, such as ChangeApproved; repeatable', repeatable)
    .option('--change <id>', 'only of this change', wholeNumber)
    .option('--since <time>', 'from this date or time on, such as 2026-03-01 or 2026-03-01T09:00:00Z')
    .option('--until <time>', 'before this date or time')
    .option('--limit <count>', 'how many to list, at most 1000 (default: 50 in text, and else all)', wholeNumber)
    .addOption(outputOption('csv', 'jsonl'))
    .addHelpText(
      'after',
      examples('audit --cluster prod --type SettingsUpdated', 'audit --since 2026-03-01 -o csv > audit.csv'),
    )
    .action(onDemand(() => import('../history/audit.ts'), 'runAudit'));
}
