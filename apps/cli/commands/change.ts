import { type Command, Option } from 'commander';
import type { ChangeAction } from '#contracts';
import type { ActionOptions } from '../changes/actions.ts';
import { repeatable, wholeNumber } from '../terminal/options.ts';
import { commandGroup } from './group.ts';
import { onDemand } from './on-demand.ts';

const STATUSES = ['open', 'evaluating', 'blocked', 'in-review', 'approved', 'merged', 'rejected', 'withdrawn'];
const DIGEST = [
  '--digest <digest>',
  'act only on the version with this digest (default: the one that `change show` last showed you)',
] as const;
const SAFE_FORM = `
Read the change first, with \`tierline change show 42\`: you are then refused if it
has become another. In a pipeline, give the --digest of the version that was checked.`;

export function register(program: Command): void {
  const command = commandGroup(program, {
    name: 'change',
    description: 'Propose, review and merge policy changes',
    example: 'submit --cluster prod --title "Let monitoring in" -f np.yaml --wait',
  });
  const onChange = (name: string, description: string, example: string): Command =>
    command(name, description, example)
      .argument('<id>', "the change's number", wholeNumber)
      .option('--wait', "return when the next step is a person's, or the change is merged");
  const action = (name: Exclude<ChangeAction, 'revise'>, description: string, example: string): Command =>
    onChange(name, description, example).action(async (id: number, options: ActionOptions) => {
      await (await import('../changes/actions.ts')).act(name, id, options);
    });
  const vouching: typeof action = (...what) =>
    action(...what)
      .option(...DIGEST)
      .addHelpText('after', SAFE_FORM);

  withContent(
    command(
      'submit',
      'Propose policies to put or delete',
      '--cluster prod --title "Let monitoring in" -f np.yaml --wait',
    ),
  )
    .requiredOption('--cluster <name>', 'the cluster to change')
    .option('--title <text>', 'one line that says what it is for (required, except with --dry-run)')
    .option('--dry-run', 'show the impact, potential and findings, and store nothing')
    .option('--wait', "return when the next step is a person's, or the change is merged")
    .action(onDemand(() => import('../changes/propose.ts'), 'submit'));

  const handover = (name: string, description: string): Command =>
    command(`${name} <policies...>`, description, 'NetworkPolicy/shop/redis --cluster prod --wait')
      .requiredOption('--cluster <name>', 'the cluster to change')
      .option('--title <text>', "the change's title")
      .option('--wait', "return when the next step is a person's, or the change is merged");
  handover('take-over', "Propose that others' policies become Tierline's, and go to Git").action(
    onDemand(() => import('../changes/propose.ts'), 'takeOver'),
  );
  handover('hand-back', "Propose that policies leave Git, and become another owner's").action(
    onDemand(() => import('../changes/propose.ts'), 'handBack'),
  );

  command('list', "List a cluster's changes, newest first", '--cluster prod --status open')
    .requiredOption('--cluster <name>', 'the cluster')
    .addOption(new Option('--status <status>', 'only changes with this status').choices(STATUSES))
    .option('--author <user>', 'only changes that this user submitted')
    .option('--waiting', 'only changes that wait for you')
    .option('--flagged', 'only emergency merges that nobody has reviewed')
    .action(onDemand(() => import('../changes/show.ts'), 'list'));

  onChange(
    'show',
    "Show a change's findings, impact, potential and review, and remember which version you saw",
    '42 --yaml',
  )
    .option('--yaml', 'also print each policy before and after')
    .option('--at <version>', 'show an earlier version', wholeNumber)
    .option('--since <version>', 'say what changed since this version (default: the last that you saw)', wholeNumber)
    .option('--live', 'show only what it would open and close on top of the live policies')
    .action(onDemand(() => import('../changes/show.ts'), 'show'));

  withContent(
    onChange('revise', 'Replace the content of a change, which dismisses its approvals', '42 -f np.yaml --wait'),
  )
    .option('--title <text>', 'a new title')
    .action(onDemand(() => import('../changes/propose.ts'), 'revise'));

  onChange('rebase', "Put a change's edits on top of what has merged since", '42 --wait')
    .option('--mine <policy>', 'where both edit one rule of this policy, overwrite their edit; repeatable', repeatable)
    .option('--theirs <policy>', 'where both edit one rule of this policy, drop your edit; repeatable', repeatable)
    .action(onDemand(() => import('../changes/rebase.ts'), 'rebase'));

  onChange(
    'promote',
    'Carry a merged change to another cluster, where it gets a review of its own',
    '42 --to prod --wait',
  )
    .requiredOption('--to <cluster>', 'the cluster to carry it to')
    .action(onDemand(() => import('../promotion/actions.ts'), 'promote'));

  vouching('approve', 'Approve a change as it was shown to you; it merges once nobody else has to', '42 --wait').option(
    '-m, --comment <text>',
    'a comment',
  );
  action(
    'request-changes',
    'Hold a change until its policies are revised or you approve it',
    '42 -m "Only port 9100, please"',
  ).requiredOption('-m, --comment <text>', 'what should change');
  action('comment', 'Comment on a change', '42 -m "This is for the new exporter"').requiredOption(
    '-m, --comment <text>',
    'the comment',
  );
  action('reject', 'Close a change that should not merge', '42 --reason "Use the proxy"').option(
    '--reason <text>',
    'why',
  );
  action('withdraw', 'Close your own change', '42').option('--reason <text>', 'why');
  action('evaluate', 'Evaluate a change again, after a failure', '42 --wait');
  action('revert', 'Submit a change that undoes a merged one', '42 --wait').option('--reason <text>', 'why');
  vouching(
    'waive',
    'Let a change go on despite one error finding',
    '42 --finding 3fa1c2d9 --reason "Agreed with security"',
  )
    .requiredOption('--finding <fingerprint>', "the finding's fingerprint, or the start of it")
    .requiredOption('--reason <text>', 'why it is acceptable');
  vouching(
    'emergency-merge',
    'Merge without approvals (admins); flagged until reviewed',
    '42 --reason "Checkout is down"',
  ).requiredOption('--reason <text>', 'what the emergency is');
  action('emergency-review', "Review someone else's emergency merge", '42 -m "Justified"').requiredOption(
    '-m, --comment <text>',
    'your judgement',
  );
}

function withContent(command: Command): Command {
  return command
    .option('-f, --file <path>', 'policies to put: a file, a folder or - for standard input; repeatable', repeatable)
    .option('--delete <policy>', 'a policy to delete, as Kind/name or Kind/namespace/name; repeatable', repeatable)
    .option(
      '--prune',
      "also delete Tierline's policies that the files lack, in the namespaces and kinds that they cover",
    )
    .option('--description <text>', 'why it is needed')
    .option('--expires <when>', 'when to undo it: a time, a span such as 90m, 12h or 7d, or never')
    .option(
      '--base-revision <number>',
      'the revision you started from; a policy edited since is a conflict',
      wholeNumber,
    );
}
