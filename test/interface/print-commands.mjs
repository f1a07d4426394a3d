// Prints the command tree of the build in the current folder. The program is stopped just before it would parse.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const main = pathToFileURL(resolve('dist/apps/cli/main.js'));
const { Command } = createRequire(main)('commander');

const valueOf = (it) => ({ variadic: it.variadic, choices: it.argChoices, default: it.defaultValue });

function describe(command, path) {
  const flags = command.options.flatMap((option) => {
    const takes = (option.required && 'a value') || (option.optional && 'an optional value') || 'no value';
    const flag = { ...valueOf(option), takes, required: option.mandatory, conflicts: option.conflictsWith };
    return [option.long, option.short].filter(Boolean).map((name) => [name, flag]);
  });
  const positional = command.registeredArguments.map((it, index) => [
    `argument ${index + 1}`,
    { ...valueOf(it), required: it.required },
  ]);
  const below = command.commands.flatMap((sub) =>
    [sub.name(), ...sub.aliases()].flatMap((name) => describe(sub, `${path} ${name}`)),
  );
  return [[path, Object.fromEntries([...positional, ...flags])], ...below];
}

Command.prototype.parseAsync = function () {
  console.log(JSON.stringify(Object.fromEntries(describe(this, this.name()))));
};
await import(main.href);
