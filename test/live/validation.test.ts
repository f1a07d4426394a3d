import fc from 'fast-check';
import { load } from 'js-yaml';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { exportFiles, exportPath, formatDiagnostic, POLICY_KINDS, readObjects } from '#manifests';
import { anyPolicy } from '../../libs/manifests/testing/arbitraries.ts';
import { anp, everyone } from '../../libs/manifests/testing/objects.ts';
import { anyNearlyValidPolicy, SINGLE_SLIPS } from '../../libs/manifests/testing/slips.ts';
import { describeAdmissionPolicy } from './admission-policy.ts';
import { describeOnKubernetes, Kubernetes } from './support/kubernetes.ts';
import { namespace } from './support/objects.ts';

const { TEST_POLICY_CRDS, TEST_VALIDATION_RUNS = 500, TEST_VALIDATION_SEED = 1 } = process.env;
// The stand-in CRDs have no schema to agree with, and EgressFirewall's is not among the upstream ones.
const KINDS = TEST_POLICY_CRDS ? POLICY_KINDS.filter((kind) => kind !== 'EgressFirewall') : ['NetworkPolicy'];

/** What the API server accepts and Tierline refuses, as docs/input.md states it. Each matches `Kind field: message`. */
const STRICTER = {
  'an admin selector that no controller can use': /^\w+NetworkPolicy spec\.\S*match(Labels|Expressions)/,
  'an admin protocol that does not exist': /^\w*AdminNetworkPolicy \S+\.protocol: /,
  'an admin network that is no CIDR, or IPv4 in IPv6 form':
    /^\w*AdminNetworkPolicy \S+networks\[\d+\]: .*(not a CIDR|in IPv6 form)/,
  'an admin port name that is empty or a number': /^\w+NetworkPolicy \S+amedPort: "\d*" is not a port name/,
  'an admin range that is reversed': /^\w*AdminNetworkPolicy \S+portRange: .* is reversed/,
  'an empty list of admin ports': /^\w*AdminNetworkPolicy \S+ports: An empty list/,
  'a domain that cannot be one, or outside an Accept rule':
    /^ClusterNetworkPolicy .*(not a domain name|Only an Accept rule)/,
  'a stray dash, or a label with no value':
    /^NetworkPolicy (\S+: This item is empty|\S+matchLabels\S+: This is required)/,
  'a control character': /holds a control character/,
  'no room for what is added on the way to the cluster': /leave no room|as JSON, and the limit/,
};

/** Later CRDs have this field. For the version that OVN-Kubernetes installs, `ovn-departure` reports it. */
const hasNewerField = (policy) =>
  policy.kind === 'AdminNetworkPolicy' && JSON.stringify(policy).includes('"domainNames"');

describeOnKubernetes("Tierline's validation", () => {
  const kube = new Kubernetes();
  beforeAll(async () => {
    await kube.start();
    await kube.apply([namespace('shop')]);
    await kube.installPolicyCrds();
  }, 200_000);
  afterAll(() => kube.stop());

  /** The policy as Tierline reads it back from the API server, or else why the server refuses it. */
  async function stored(policy) {
    const { status, body } = await kube.dryRun(policy);
    expect([201, 400, 413, 422]).toContain(status);
    return status === 201 ? readObjects([body], 'live').policies : (body.message as string);
  }

  async function compare(written) {
    const { policies, faults } = readObjects([written], 'generated');
    if (faults.length > 0) return compareFaulty(written, faults);
    if (hasNewerField(written)) return 'newer';
    expect(await stored(written)).toEqual(policies);
    expect(await stored(load(exportFiles(policies).get(exportPath(policies[0]))!))).toEqual(policies);
    return 'accepted';
  }

  async function compareFaulty(written, faults) {
    if (typeof (await stored(written)) === 'string') return 'refused';
    const isStated = ({ field, message }) =>
      Object.values(STRICTER).some((it) => it.test(`${written.kind} ${field}: ${message}`));
    expect(faults.filter((fault) => !isStated(fault)).map(formatDiagnostic)).toEqual([]);
    return 'stricter';
  }

  it('agrees on generated policies, but for the stated exceptions', { timeout: 1_200_000 }, async () => {
    const outcomes: Record<string, number> = {};
    const policies = fc.oneof({ arbitrary: anyPolicy, weight: 1 }, { arbitrary: anyNearlyValidPolicy, weight: 9 });
    const examples = SINGLE_SLIPS.filter(({ kind }) => KINDS.includes(kind)).map((policy) => [policy] as [any]);
    await fc.assert(
      fc.asyncProperty(
        policies.filter(({ kind }) => KINDS.includes(kind)),
        async (policy) => {
          const outcome = `${policy.kind} ${await compare(policy)}`;
          outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
        },
      ),
      { seed: Number(TEST_VALIDATION_SEED), numRuns: examples.length + Number(TEST_VALIDATION_RUNS), examples },
    );
    if (process.env.TEST_VALIDATION_RUNS) console.table(outcomes);
    for (const kind of KINDS) {
      for (const outcome of ['accepted', 'refused']) expect(outcomes[`${kind} ${outcome}`]).toBeGreaterThan(20);
    }
  });

  it('sets a limit on size under which a policy can really be stored, which no dry run shows', async () => {
    const sized = (kib) => {
      const values = Array.from({ length: (kib * 1024) / 64 }, (_, i) => `${i}`.padEnd(61, 'x'));
      const from = [{ namespaces: { matchExpressions: [{ key: 'a', operator: 'In', values }] } }, everyone];
      return anp({ ingress: [{ action: 'Deny', from }] }, { name: `of-${kib}` });
    };
    const create = (policy) => kube.kubectl(['create', '-f', '-'], JSON.stringify(policy));
    expect(readObjects([sized(1279)], 'test').faults).toEqual([]);
    await create(sized(1279));
    for (const kib of [1540, 3200]) {
      expect(readObjects([sized(kib)], 'test').faults).toHaveLength(1);
      await expect(create(sized(kib))).rejects.toThrow(/too large|larger than max/i);
    }
  });

  // Last, since it keeps the admin from writing policies.
  describeAdmissionPolicy(kube);
});
