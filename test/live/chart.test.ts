import { readFileSync } from 'node:fs';
import { loadAll } from 'js-yaml';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { helm, lacksHelm, ofKind, SHAPES } from '../chart/helm.ts';
import { describeOnKubernetes, Kubernetes, schemalessCrd } from './support/kubernetes.ts';

/** The user and group that OpenShift would give a pod. */
const ASSIGNED = { runAsUser: 1_000_680_000, fsGroup: 1_000_680_000 };

describe.skipIf(lacksHelm)('with Helm', () => {
  describeOnKubernetes('the chart under the restricted profile', () => {
    const kube = new Kubernetes();
    const install = (shape, namespace, ...more) =>
      helm(['upgrade', '--install'], shape, '--namespace', namespace, '--kubeconfig', kube.kubeconfig, ...more);
    const list = async (kinds, namespace) =>
      JSON.parse(await kube.kubectl(['get', kinds, '-n', namespace, '-o', 'json'])).items;
    const names = (objects) => objects.map(({ kind, metadata }) => `${kind}/${metadata.name}`);

    /** The profile only warns of a Deployment, and no controller runs here, so the test makes each one's pod itself. */
    function podOf({ metadata: { name, namespace }, spec: { template } }) {
      const spec = { ...template.spec, securityContext: { ...ASSIGNED, ...template.spec.securityContext } };
      return { apiVersion: 'v1', kind: 'Pod', metadata: { ...template.metadata, name, namespace }, spec };
    }

    beforeAll(async () => {
      await kube.start();
      const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
      await kube.apply([
        ...SHAPES.map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } })),
        schemalessCrd('Route', 'route.openshift.io/v1', 'Namespaced'),
        schemalessCrd('ServiceMonitor', 'monitoring.coreos.com/v1', 'Namespaced'),
        schemalessCrd('PrometheusRule', 'monitoring.coreos.com/v1', 'Namespaced'),
      ]);
      await kube.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
    });
    afterAll(() => kube.stop());

    it.each([
      ['embedded', ['Deployment/tierline-agent', 'Deployment/tierline-server', 'PersistentVolumeClaim/tierline-data']],
      [
        'postgresql',
        [
          ...['agent', 'api', 'projector', 'worker'].map((name) => `Deployment/tierline-${name}`),
          ...['api', 'worker'].map((name) => `PodDisruptionBudget/tierline-${name}`),
        ],
      ],
      ['ingress', ['Deployment/tierline-server', 'PersistentVolumeClaim/tierline-data']],
      ['agent', ['Deployment/tierline-agent']],
    ])('installs with %s.yaml, and its pods are admitted', async (shape, expected) => {
      await install(shape, shape);
      const objects = await list('deployments,persistentvolumeclaims,poddisruptionbudgets', shape);
      expect(names(objects)).toEqual(expected);
      const deployments = ofKind(objects, 'Deployment');
      await kube.apply(deployments.map(podOf));
      for (const { spec } of deployments.map(({ spec }) => spec.template)) {
        expect(spec.containers).toMatchObject([{ securityContext: { readOnlyRootFilesystem: true } }]);
        // OpenShift refuses a pod that names its own.
        expect(Object.keys(ASSIGNED).some((id) => id in spec.securityContext)).toBe(shape === 'ingress');
      }
    });

    it('would refuse a pod that breaks the profile', async () => {
      const pod = podOf((await list('deployments', 'agent'))[0]);
      pod.metadata.name = 'unconfined';
      delete pod.spec.securityContext.seccompProfile;
      await expect(kube.apply([pod])).rejects.toThrow('violates PodSecurity "restricted');
    });

    it('binds the agent to the rights of deploy/agent.yaml, whose pod is admitted too', async () => {
      const manifest: any[] = loadAll(readFileSync('deploy/agent.yaml', 'utf8'));
      await kube.apply([...manifest, ...ofKind(manifest, 'Deployment').map(podOf)]);
      const rightsIn = (namespace) =>
        kube.kubectl(['auth', 'can-i', '--list', '--as', `system:serviceaccount:${namespace}:tierline-agent`]);
      const rights = await rightsIn('agent');
      expect(rights).toContain('adminnetworkpolicies');
      expect(rights).toBe(await rightsIn('tierline-agent'));
    });

    it('stops the server for maintenance, and keeps its volume through a move to PostgreSQL', async () => {
      await install('embedded', 'embedded', '--set', 'server.maintenance=true');
      const deployments = await list('deployments', 'embedded');
      expect(names(deployments)).toEqual(['Deployment/tierline-agent', 'Deployment/tierline-maintenance']);
      await kube.apply([podOf(deployments[1])]);
      await install('postgresql', 'embedded');
      const [claim] = await list('persistentvolumeclaims', 'embedded');
      expect(claim.metadata).not.toHaveProperty('deletionTimestamp');
    });
  });
});
