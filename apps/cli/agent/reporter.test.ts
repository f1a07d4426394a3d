import { expect, it } from 'vitest';
import { EMPTY_INVENTORY } from '#manifests';
import { readLivePolicy } from '../kubernetes/live-policy.ts';
import { Reporter } from './reporter.ts';

it("sends a namespace's policies again when its labels change", async () => {
  const inventoryWith = (labels) => ({
    ...EMPTY_INVENTORY,
    namespaces: [
      { name: 'lab', labels: {} },
      { name: 'storage', labels },
    ],
  });
  const policies = ['lab', 'storage'].map((namespace) => {
    const metadata = { namespace, name: 'own', resourceVersion: '1' };
    return readLivePolicy({ apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata }, undefined);
  });
  const live = {
    isListed: true,
    inventoryVersion: 1,
    inventory: () => inventoryWith({}),
    policies: () => policies,
    zones: () => [],
    warnings: () => [],
  };
  const reports: any[] = [];
  const api = { post: async (_path, { body }) => ({ base: String(reports.push(body)), revision: 1 }) };
  const reporter = new Reporter(
    api as any,
    'prod',
    live as any,
    { interval: 0, settle: 0, staleAfter: 3600 },
    () => {},
  );
  await reporter.report();

  live.inventory = () => inventoryWith({ 'openshift.io/run-level': '0' });
  live.inventoryVersion++;
  await reporter.report();
  expect(reports[1].policies.map(({ manifest }) => manifest.metadata.namespace)).toEqual(['storage']);
});
