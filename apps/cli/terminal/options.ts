import { InvalidArgumentError, Option } from 'commander';

export interface Output {
  readonly output: string;
}

export interface OnCluster extends Output {
  readonly cluster: string;
}

/** `-o`, with readable text by default, JSON, and any further formats. */
export function outputOption(...more: readonly string[]): Option {
  return new Option('-o, --output <format>', 'output format').choices(['text', 'json', ...more]).default('text');
}

/** The parser of an option that may be given several times. */
export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** The parser of an option of which a second would silently replace the first. */
export function once(remedy: string): (value: string, earlier?: string) => string {
  return (value, earlier) => {
    if (earlier !== undefined) throw new InvalidArgumentError(`It is given twice. ${remedy}`);
    return value;
  };
}

export function wholeNumber(value: string): number {
  if (!/^\d{1,15}$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(value);
}

/** Text for `addHelpText('after', ...)`. */
export function examples(...commands: readonly string[]): string {
  return `\n${commands.length > 1 ? 'Examples' : 'Example'}:\n${commands.map((line) => `  tierline ${line}`).join('\n')}`;
}

export function anyPodOption(): Option {
  return new Option(
    '--any-pod',
    'prove each never guarantee for any pod that could exist, unless it has anyPod: false',
  );
}

export function liveOption(): Option {
  const help = 'go by the policies that the agent last saw in the cluster, in place of the merged ones';
  return new Option('--live', help).conflicts(['revision', 'renumber']);
}
