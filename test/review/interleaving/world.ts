// The small cluster that the stories play in: how it can be labelled and shared out, and what its people propose.
import { adminPolicy, INTERNAL, namespace, pod, policy, replica } from '../fixture.ts';

export const SETTINGS = {
  review: { tenantApprovals: 2, platformApprovals: 2, autoMerge: true },
  // An error only once a tenant owns the namespace, so that tenancy decides whether a change is blocked.
  checks: { severities: { 'escapable-label': 'error' } },
};

export const POLICIES = [policy('shop/closed', undefined), policy('lab/closed', undefined)];

/** Each is a workload that may be a canary, or a namespace that may be internal. */
export const LABELLED = ['shop/api', 'shop/cart', 'shop/search', 'monitoring'];

export interface Pods {
  readonly labelled: readonly string[];
  readonly restarts: number;
  readonly building: boolean;
}

export const FIRST_PODS: Pods = { labelled: ['shop/api'], restarts: 0, building: false };
export const BUILD = 'blog/build';

export function inventoryOf({ labelled, restarts, building }: Pods) {
  const tracked = (id, index) => replica(id, index, { track: labelled.includes(id) ? 'canary' : 'stable' });
  return [
    namespace('monitoring', labelled.includes('monitoring') ? INTERNAL.matchLabels : {}),
    namespace('shop', INTERNAL.matchLabels),
    namespace('blog', INTERNAL.matchLabels),
    namespace('lab'),
    namespace('kube-system'),
    pod('monitoring/prometheus', '10.128.0.1'),
    pod('shop/web', `10.128.2.${1 + restarts}`, `web-${restarts}`),
    pod('shop/db', '10.128.0.3'),
    pod('blog/site', '10.128.0.4'),
    pod('lab/bench', '10.128.0.5'),
    ...['shop/api', 'shop/cart', 'shop/search'].map(tracked),
    ...(building ? [pod(BUILD, '10.128.0.9')] : []),
  ];
}

/** Whose the namespace `lab` is. */
export type LabOwner = 'shop' | 'lab' | undefined;

function withPeer(object, peer) {
  Object.assign(object.spec.ingress[0].from[0], peer);
  return object;
}

function benchOnly(object) {
  const { namespaces } = object.spec.subject;
  object.spec.subject = { pods: { namespaceSelector: namespaces, podSelector: { matchLabels: { app: 'bench' } } } };
  return object;
}

const canaries = { podSelector: { matchLabels: { track: 'canary' } } };
// Few priorities, so that some changes are rivals.
const priority = (n) => 60 + 20 * (n % 8);

/** Who proposes what. `n` is new each time. */
export const PROPOSALS = {
  canaries: (n) => ['admin', withPeer(policy(`shop/p${n}`, 'db', { from: ['shop', 5000 + n] }), canaries)],
  housekeeping: (n) => ['shopDev', policy(`shop/p${n}`, 'db', { from: ['shop/web', 5000 + n] })],
  fromLab: (n) => ['shopDev', policy(`shop/p${n}`, 'web', { from: ['lab', 5000 + n] })],
  fromBlog: (n) => ['shopDev', policy(`shop/p${n}`, 'web', { from: ['blog', 5000 + n] })],
  outside: (n) => ['shopDev', policy(`shop/p${n}`, 'export', { to: ['203.0.113.0/24', 5000 + n] })],
  fromInternal: (n) => [
    'admin',
    withPeer(policy(`lab/p${n}`, 'bench', { from: ['shop', 5000 + n] }), { namespaceSelector: INTERNAL }),
  ],
  denyBench: (n) => ['admin', benchOnly(adminPolicy(`p${n}`, priority(n), 'lab', 'Deny', 'blog'))],
  denyBlog: (n) => ['admin', adminPolicy(`p${n}`, priority(n), 'shop', 'Deny', 'blog')],
};
