// Runs on the API server of validation.test.ts, which spares the start of another.
import { beforeAll, describe, expect, it } from 'vitest';
import { runCli } from '../support/cli.ts';
import { until } from '../support/index.ts';
import { collectionOf, type Kubernetes, schemalessCrd } from './support/kubernetes.ts';
import { adminDeny, allow, namespace } from './support/objects.ts';

const privileged = (user: string, ...groups: string[]) => [user, 'system:masters', ...groups];
const [GITOPS, DEVELOPER, OPERATOR] = ['deployer "1"', 'dev', 'system:serviceaccount:ops:a'].map((it) =>
  privileged(it),
);
// These have only the rights that Kubernetes gives them.
const NAMESPACE_CONTROLLER = ['system:serviceaccount:kube-system:namespace-controller'];
const GARBAGE_COLLECTOR = ['system:serviceaccount:kube-system:generic-garbage-collector'];

const { spec: adminSpec, ...admin } = adminDeny('guarded');
const { priority: _, ...baselineSpec } = adminSpec;
const FIREWALL = {
  apiVersion: 'k8s.ovn.org/v1',
  kind: 'EgressFirewall',
  metadata: { namespace: 'shop', name: 'default' },
  spec: { egress: [] },
};
const CLUSTER_POLICY = {
  ...admin,
  apiVersion: 'policy.networking.k8s.io/v1alpha2',
  kind: 'ClusterNetworkPolicy',
  spec: { ...adminSpec, tier: 'Admin' },
};
const EVERY_KIND = [
  allow('shop', 'guarded', 'lab'),
  { ...admin, spec: adminSpec },
  { ...admin, kind: 'BaselineAdminNetworkPolicy', metadata: { name: 'default' }, spec: baselineSpec },
  CLUSTER_POLICY,
  FIREWALL,
];

export function describeAdmissionPolicy(kube: Kubernetes) {
  const at = (policy) => `${collectionOf(policy)}/${policy.metadata.name}`;
  const status = async (...args: Parameters<Kubernetes['request']>) => (await kube.request(...args)).status;
  const create = (policy, as) => kube.request('POST', collectionOf(policy), policy, as);
  const attempt = (policy, as) => kube.request('POST', `${collectionOf(policy)}?dryRun=All`, policy, as);
  const audited = async (name) => (await kube.auditLog()).split('\n').filter((it) => it.includes(`"name":"${name}"`));

  async function install(...flags: string[]) {
    const owners = ['--gitops', GITOPS[0], '--owner-in', 'dying-*=system:serviceaccount:ops:*'];
    await kube.kubectl(['apply', '-f', '-'], (await runCli(['admission-policy', ...owners, ...flags])).stdout);
  }

  describe('the admission policy', () => {
    beforeAll(async () => {
      const crds = [schemalessCrd(FIREWALL.kind, FIREWALL.apiVersion, 'Namespaced')];
      if (!process.env.TEST_POLICY_CRDS) crds.push(schemalessCrd(CLUSTER_POLICY.kind, CLUSTER_POLICY.apiVersion));
      await kube.apply([namespace('dying-lab'), ...crds]);
      for (const policy of EVERY_KIND)
        await until(async () => (await attempt(policy, GITOPS)).status === 201, policy.kind);
    });

    it('only warns at first, and marks the write in the audit log', async () => {
      await install('--warn');
      const policy = allow('shop', 'warned', 'lab');
      await until(async () => (await attempt(policy, DEVELOPER)).warning, 'the policy to take effect');
      expect(await create(policy, DEVELOPER)).toMatchObject({
        status: 201,
        warning: expect.stringContaining('through Tierline'),
      });
      await expect.poll(async () => (await audited('warned')).at(-1)).toContain('validation_failure');
    });

    it('then lets only the GitOps account create, edit and delete each kind', async () => {
      await install();
      await until(async () => (await attempt(EVERY_KIND[0], DEVELOPER)).status === 403, 'the policy to deny');
      for (const policy of EVERY_KIND) {
        const edit = policy.kind === 'EgressFirewall' ? { egress: null } : { ingress: null };
        const steps = async (as) => [
          await status('PATCH', at(policy), { spec: edit }, as),
          await status('PATCH', at(policy), { metadata: { labels: { by: 'hand' } } }, as),
          await status('DELETE', `${at(policy)}?dryRun=All`, undefined, as),
        ];
        expect((await create(policy, DEVELOPER)).body.message).toContain('propose a change there');
        expect((await create(policy, GITOPS)).status).toBe(201);
        expect([await steps(DEVELOPER), await steps(GITOPS)]).toEqual([
          [403, 403, 403],
          [200, 200, 200],
        ]);
      }
      expect(await status('DELETE', collectionOf(EVERY_KIND[0]), undefined, DEVELOPER)).toBe(403);
    });

    it('lets an owner write in its namespaces alone', async () => {
      const policies = [allow('dying-lab', 'own', 'lab'), allow('shop', 'own', 'lab'), adminDeny('own')];
      const answers = await Promise.all(policies.map((policy) => attempt(policy, OPERATOR)));
      expect(answers.map((it) => it.status)).toEqual([201, 403, 403]);
    });

    it("lets a controller write a policy's status and finalizers, but nobody give it an owner", async () => {
      const controller = privileged('system:ovn-node:worker');
      const condition = { type: 'Ready', status: 'True', reason: 'Done', message: '' };
      const conditions = [{ ...condition, lastTransitionTime: '2026-01-01T00:00:00Z' }];
      for (const policy of EVERY_KIND.slice(1))
        expect(await status('PATCH', `${at(policy)}/status`, { status: { conditions } }, controller)).toBe(200);
      const patch = (metadata) => status('PATCH', at(EVERY_KIND[0]), { metadata }, controller);
      expect(await patch({ finalizers: ['example.com/tidy'] })).toBe(200);
      expect(await patch({ ownerReferences: [{ apiVersion: 'v1', kind: 'Pod', name: 'gone', uid: '1' }] })).toBe(403);
    });

    it('lets the emergency group in, and says who it was in the audit log', async () => {
      expect((await create(allow('shop', 'urgent', 'lab'), privileged('ana', 'tierline:emergency'))).status).toBe(201);
      await expect
        .poll(async () => (await audited('urgent')).at(-1))
        .toContain('"tierline-policy-writers/emergency":"ana"');
      expect((await audited('guarded')).join()).not.toContain('/emergency');
    });

    it('lets a namespace that is being deleted be emptied', async () => {
      const [plain, held, owned] = ['plain', 'held', 'owned'].map((name) => allow('dying-lab', name, 'lab'));
      const firewall = { ...FIREWALL, metadata: { ...FIREWALL.metadata, namespace: 'dying-lab' } };
      for (const policy of [plain, held, owned, firewall]) await create(policy, GITOPS);
      await kube.request('PATCH', at(held), { metadata: { finalizers: ['example.com/tidy'] } }, GITOPS);
      expect(await status('DELETE', at(owned), undefined, GARBAGE_COLLECTOR)).toBe(200);
      expect(await status('PATCH', at(plain), { spec: { ingress: [{}] } }, GARBAGE_COLLECTOR)).toBe(403);

      await kube.request('DELETE', '/api/v1/namespaces/dying-lab');
      const collections = [plain, firewall].map(collectionOf);
      for (const path of collections) expect(await status('DELETE', path, undefined, NAMESPACE_CONTROLLER)).toBe(200);
      expect(await status('PATCH', at(held), { metadata: { finalizers: null } }, DEVELOPER)).toBe(200);
      for (const path of collections) expect((await kube.request('GET', path)).body.items).toEqual([]);
    });
  });
}
