import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Anchor } from '#event-store';
import { examples, outputOption } from '../terminal/options.ts';
import { onDemand } from './on-demand.ts';

const actions = (): Promise<typeof import('../operations/actions.ts')> => import('../operations/actions.ts');

export function register(program: Command): void {
  const onData = (name: string, summary: string): Command =>
    program
      .command(name)
      .summary(summary)
      .description(
        `${summary}. It opens the database at DATABASE_URL, or else the embedded one, whose server must be stopped.`,
      )
      .option('--data <dir>', 'folder of the embedded database (default: .tierline)')
      .addOption(outputOption());

  onData('backup', 'Write everything that a server has recorded to one file')
    .argument('<file>', 'a new file')
    .addOption(new Option('--online', 'download it from a running server instead, as an admin').conflicts('data'))
    .addHelpText('after', examples('backup tierline.jsonl.gz --online', 'backup tierline.jsonl.gz --data .tierline'))
    .action(onDemand(actions, 'backup'));

  onData('restore', 'Fill an empty database from a backup')
    .argument('<file>', 'from `tierline backup`, or - for standard input')
    .addHelpText('after', examples('restore tierline.jsonl.gz --data restored'))
    .action(onDemand(actions, 'restore'));

  onData('verify', 'Check the hash chain of the event log')
    .option('--anchor <position:hash>', 'from an earlier run: also prove that the log up to there is the same', anchor)
    .addHelpText('after', examples('verify', 'verify --anchor "$(cat anchor.txt)"'))
    .action(onDemand(actions, 'verify'));

  onData('rebuild', 'Make the read tables anew from the event log')
    .addHelpText('after', examples('rebuild'))
    .action(onDemand(actions, 'rebuild'));
}

function anchor(text: string): Anchor {
  const [, position, hash] = /^([1-9]\d{0,14}):([\da-f]{64})$/.exec(text.trim()) ?? [];
  if (!hash) throw new InvalidArgumentError('It must be POSITION:HASH, as `tierline verify` prints it.');
  return { position: Number(position), hash };
}
