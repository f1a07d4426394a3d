import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { KubeConfig } from '@kubernetes/client-node';
import { CommandError } from '../terminal/failure.ts';

/**
 * Finds a cluster as kubectl does: in the files of KUBECONFIG, else in ~/.kube/config, else around this pod. Unlike
 * the library's own search, it never falls back to localhost, nor to the pod's cluster when another was asked for.
 */
export function loadKubeConfig(context: string | undefined): KubeConfig {
  const named = process.env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  const wanted = named.length > 0 ? named : [join(homedir(), '.kube', 'config')];
  const files = wanted.filter((file) => existsSync(file));
  if (files.length > 0) return fromFiles(files, context);
  if (named.length > 0 || context !== undefined || !process.env.KUBERNETES_SERVICE_HOST) {
    throw new CommandError(
      `There is no kubeconfig at ${wanted.join(' or ')}. Log in to the cluster, or set KUBECONFIG.`,
    );
  }
  const config = new KubeConfig();
  config.loadFromCluster();
  return config;
}

/** Where two files define one name, the first counts. */
function fromFiles(files: readonly string[], context: string | undefined): KubeConfig {
  const parts = files.map(readFile);
  const config = new KubeConfig();
  config.loadFromOptions({
    // The library refuses plain HTTP, as `kubectl proxy` serves it, unless it is told that there is nothing to verify.
    clusters: parts
      .flatMap(({ clusters }) => clusters)
      .map((cluster) => (cluster.server.startsWith('http:') ? { ...cluster, skipTLSVerify: true } : cluster)),
    users: parts.flatMap(({ users }) => users),
    contexts: parts.flatMap(({ contexts }) => contexts),
    currentContext: context ?? parts.find(({ currentContext }) => currentContext)?.currentContext ?? '',
  });
  if (config.getCurrentCluster()) return config;
  const happened = config.currentContext
    ? `The kubeconfig has no context "${config.currentContext}" with a cluster.`
    : 'The kubeconfig has no current context.';
  const known = config.contexts.map(({ name }) => name).join(', ');
  throw new CommandError(`${happened} ${known ? `Give --context with one of: ${known}.` : 'Log in to the cluster.'}`);
}

function readFile(file: string): KubeConfig {
  const config = new KubeConfig();
  try {
    config.loadFromFile(file, { onInvalidEntry: 'filter' });
  } catch (error) {
    // Only the first line: a YAML error goes on to quote the file, and the file holds credentials.
    const [cause] = (error as Error).message.split('\n');
    throw new CommandError(`${file} cannot be read as a kubeconfig: ${cause}. Mend it, or set KUBECONFIG.`);
  }
  return config;
}
