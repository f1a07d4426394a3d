import { basisAt } from '../change/basis.ts';

export const NOW = new Date('2030-01-01T00:00:00Z');

export const actor = (user, role, more = {}) => ({ user, role, issuers: [], memberships: [], ...more });
export const member = (user, tenant) =>
  actor(user, 'member', { memberships: [{ cluster: 'prod', tenant, namespaces: [tenant] }] });

export const proposal = (more = {}) => ({
  title: 'Let monitoring in',
  description: '',
  content: 'content-1',
  edits: [{ policy: 'NetworkPolicy/shop/monitoring', action: 'create' }],
  ...more,
});

export const BASIS = basisAt({ revision: 5, shapedAt: 5, tenants: [] }, false);

export const outcome = (more = {}) => ({
  version: 1,
  report: 'report',
  digest: 'digest-1',
  blockers: [],
  conflicts: [],
  needs: [{ kind: 'tenant', tenant: 'shop', count: 1 }],
  closesIn: [],
  ...more,
});

export const submitted = (user = 'shop-dev', more = {}) => ({
  type: 'ChangeSubmitted',
  change: 1,
  cluster: 'prod',
  author: { user, issuers: [] },
  proposal: proposal(),
  ...more,
});
export const revised = (user) => ({
  type: 'ChangeRevised',
  author: { user, issuers: [] },
  proposal: proposal({ content: 'content-2' }),
});
export const evaluated = (more = {}) => ({ type: 'ChangeEvaluated', evaluation: { ...BASIS, ...outcome(more) } });
export const approved = (user, standing = { platform: true, tenants: [] }) => ({
  type: 'ChangeApproved',
  approval: { by: { user, issuers: [] }, standing, related: false },
  digest: 'digest-1',
});
export const waived = (fingerprint, by = 'reviewer') => ({ type: 'FindingWaived', fingerprint, by, reason: 'Known' });
export const emergency = (by = 'admin') => ({ type: 'EmergencyDeclared', by, text: 'Outage', digest: 'digest-1' });
export const merged = () => ({ type: 'ChangeMerged', revision: 6, digest: 'digest-1' });
