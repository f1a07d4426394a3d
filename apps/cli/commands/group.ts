import type { Command } from 'commander';
import { examples, outputOption } from '../terminal/options.ts';

/** Each example is what follows the subcommand's name. */
type AddSubcommand = (usage: string, description: string, ...examples: string[]) => Command;

/** Adds a command such as `tierline tenant`. Each of its subcommands gets the `shared` options, `-o` and an example. */
export function commandGroup(
  program: Command,
  { name, description, example }: Record<'name' | 'description' | 'example', string>,
  shared = (command: Command): Command => command,
): AddSubcommand {
  const group = program.command(name).description(description);
  group.addHelpText('after', examples(`${name} ${example}`));
  return (usage, purpose, first = '', ...more) => {
    const command = shared(group.command(usage).description(purpose)).addOption(outputOption());
    const lines = [first, ...more].map((args) => `${name} ${command.name()} ${args}`.trimEnd());
    return command.addHelpText('after', examples(...lines));
  };
}
