import { dump } from 'js-yaml';
import { InputError, readManifests } from '../index.ts';

export const read = (content, options?) => readManifests([{ name: 'in.yaml', content }], options);
export const yamlOf = (...objects) => objects.map((object) => dump(object, { noRefs: true })).join('---\n');

/** The problems for which reading is refused. */
export function refusalOf(action) {
  try {
    action();
  } catch (error) {
    if (error instanceof InputError) return error.problems;
    throw error;
  }
  throw new Error('The input was accepted.');
}

export const everyone = { namespaces: {} };

export const namespace = (name, labels = {}) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } });

export const np = (spec, metadata = {}) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { name: 'web', namespace: 'shop', ...metadata },
  spec,
});

export const anp = (spec, metadata = {}) => ({
  apiVersion: 'policy.networking.k8s.io/v1alpha1',
  kind: 'AdminNetworkPolicy',
  metadata: { name: 'guard', ...metadata },
  spec: { priority: 10, subject: everyone, ...spec },
});

export const banp = (spec, metadata = {}) => ({
  apiVersion: 'policy.networking.k8s.io/v1alpha1',
  kind: 'BaselineAdminNetworkPolicy',
  metadata: { name: 'default', ...metadata },
  spec: { subject: everyone, ...spec },
});

export const cnp = (spec, metadata = {}) => ({
  apiVersion: 'policy.networking.k8s.io/v1alpha2',
  kind: 'ClusterNetworkPolicy',
  metadata: { name: 'guard', ...metadata },
  spec: { tier: 'Admin', priority: 10, subject: everyone, ...spec },
});

export const pod = (name, { metadata = {}, spec = {}, status = {} } = {}) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name, namespace: 'shop', labels: { app: 'web' }, ...metadata },
  spec: { containers: [{ name: 'main', ports: [{ name: 'http', containerPort: 8080 }] }], ...spec },
  status,
});

export const workload = (kind, name, metadata = {}, spec = {}) => ({
  apiVersion: { Job: 'batch/v1', CronJob: 'batch/v1', ReplicationController: 'v1' }[kind] ?? 'apps/v1',
  kind,
  metadata: { name, namespace: 'shop', ...metadata },
  spec: { template: { metadata: { labels: { app: 'web' } }, spec: { containers: [] } }, ...spec },
});

export const ownedBy = (kind, name) => ({ ownerReferences: [{ kind, name, controller: true }] });
