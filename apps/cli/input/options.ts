import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Profile } from '#engine';
import { liveOption, type Output, repeatable, wholeNumber } from '../terminal/options.ts';

// Spelled out, so that the help text loads no engine.
export const PROFILE_NAMES = ['kubernetes', 'ovn-kubernetes', 'openshift'] as const satisfies readonly Profile[];

/** How files are to be read. */
export interface ReadingOptions {
  readonly profile?: Profile;
  readonly podCidr?: readonly string[];
  readonly defaultNamespace?: string;
  /** A kubeconfig context, whose cluster the files are applied to. */
  readonly context?: string;
}

export interface InputOptions extends ReadingOptions {
  readonly file?: readonly string[];
}

/** Files, or in their place a revision on the server. */
export interface SourceOptions extends InputOptions, Output {
  readonly cluster?: string;
  readonly revision?: number;
  readonly live?: boolean;
}

export function withReadingOptions(command: Command): Command {
  const profile = new Option(
    '--profile <profile>',
    'whose behaviour to model (default: openshift if the input has openshift-dns, else ovn-kubernetes)',
  );
  return command
    .option('--context <name>', 'read the live cluster of this kubeconfig context; files then count as applied to it')
    .addOption(profile.choices(PROFILE_NAMES))
    .option(
      '--pod-cidr <cidr>',
      'the pod network; repeat for dual stack (default: from the nodes, else 10.128.0.0/14)',
      repeatable,
    )
    .option('--default-namespace <name>', 'the namespace of objects that name none (default: default)', namespaceName);
}

export function withInputOptions(command: Command): Command {
  return withReadingOptions(
    command.option('-f, --file <path>', 'a file, a folder or - for standard input; repeatable', repeatable),
  );
}

export function withSourceOptions(command: Command): Command {
  return withClusterOptions(withInputOptions(command)).addOption(liveOption());
}

export function withClusterOptions(command: Command): Command {
  const cluster = new Option('--cluster <name>', 'ask the server about this cluster, in place of reading files');
  return command
    .addOption(cluster.conflicts(['file', 'context', 'profile', 'podCidr', 'defaultNamespace']))
    .option('--revision <number>', "that cluster's revision (default: the last)", wholeNumber);
}

export function namespaceName(value: string): string {
  if (!/^[a-z\d]([-a-z\d]{0,61}[a-z\d])?$/.test(value))
    throw new InvalidArgumentError('It is not the name of a namespace.');
  return value;
}

export interface TrafficOptions {
  readonly traffic?: readonly string[];
}

export function trafficOption(): Option {
  const description =
    "flow logs (OVN's ACL log, NetObserv or Hubble): a file, gzipped or not, a folder or -; repeatable";
  return new Option('--traffic <path>', description).argParser(repeatable);
}

export function configOption(): Option {
  const settings = 'check settings: gap, band, system namespaces, lifelines, label registry, severities';
  return new Option('--config <file>', settings).conflicts('cluster');
}
