import { z } from 'zod';
import { isClusterRole, reportsOnly, ROLES, SYSTEM_USER, TOKEN_SOURCES } from '#domain';
import { GroupName, Line, Name, Timestamp, UserName } from './names.ts';
import { PageQuery, searchIn } from './paging.ts';

export const Role = z.enum(ROLES).meta({ id: 'Role' });
export type Role = z.infer<typeof Role>;

const Clusters = z.array(Name).readonly().optional().describe('Given if the role is held for these clusters only');

const Membership = z
  .object({ cluster: Name, tenant: Name, namespaces: z.array(z.string()).readonly() })
  .meta({ id: 'Membership' });

export const User = z
  .object({
    name: UserName,
    roles: z.array(Role).describe('Those that they hold in every cluster'),
    clusterRoles: z.array(z.object({ role: Role, cluster: Name })),
    tenants: z.array(z.object({ cluster: Name, tenant: Name })),
    groups: z.array(z.string()).describe('As of their last single sign-on, or as admins set them'),
    singleSignOn: z.boolean(),
    createdAt: Timestamp,
  })
  .meta({ id: 'User' });
export type User = z.infer<typeof User>;

export const UserQuery = PageQuery.extend({
  search: searchIn('their name'),
  group: GroupName.optional().describe('Only those in this group'),
});
export type UserQuery = z.infer<typeof UserQuery>;

export const RoleQuery = z.object({ cluster: Name.optional().describe('Take it for this cluster only') });

export const GroupEdit = z
  .strictObject({ add: z.array(GroupName).max(100).default([]), remove: z.array(GroupName).max(100).default([]) })
  .meta({ id: 'GroupEdit' });
export type GroupEdit = z.infer<typeof GroupEdit>;

export const Token = z
  .object({
    id: z.string(),
    user: UserName,
    role: Role,
    cluster: Name.optional().describe("An agent's cluster"),
    clusters: Clusters,
    label: z.string().optional(),
    source: z.enum(TOKEN_SOURCES),
    issuers: z.array(UserName).describe('Other users who have seen this secret, or one that led to it'),
    status: z.enum(['active', 'expired', 'revoked']),
    createdAt: Timestamp,
    expiresAt: Timestamp.optional(),
  })
  .meta({ id: 'Token' });
export type Token = z.infer<typeof Token>;

export const TokenQuery = PageQuery.extend({
  search: searchIn('their user, role or label'),
  user: UserName.optional(),
  all: z.stringbool().default(false).describe('Also list expired and revoked tokens'),
});
export type TokenQuery = z.infer<typeof TokenQuery>;

export const IssuedToken = Token.extend({ token: z.string().describe('The secret. It is never shown again') }).meta({
  id: 'IssuedToken',
});
export type IssuedToken = z.infer<typeof IssuedToken>;

const Lifetime = z
  .string()
  .regex(/^(?:[1-9]\d{0,4}[smhd]|never)$/, 'Use a number with s, m, h or d, such as 12h or 90d, or "never"');

export const NewOwnToken = z
  .strictObject({ label: Line.optional(), expiresIn: Lifetime.default('30d') })
  .meta({ id: 'NewOwnToken' });
export type NewOwnToken = z.infer<typeof NewOwnToken>;

export const NewToken = z
  .strictObject({
    user: UserName.refine((name) => name !== SYSTEM_USER, 'This name stands for Tierline itself in the history'),
    role: Role,
    tenants: z.array(Name).max(100).default([]).describe('The tenants that a member joins'),
    cluster: Name.optional().describe("The one cluster that it acts in, or the cluster of a member's tenants"),
    clusters: z
      .array(Name)
      .min(1)
      .max(200)
      .optional()
      .describe('For a reviewer, viewer or pipeline of several clusters'),
    label: Line.optional(),
    expiresIn: Lifetime.default('90d'),
  })
  .superRefine(({ role, tenants, cluster, clusters }, context) => {
    const fault = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message });
    if (role === 'member' && tenants.length === 0) fault('tenants', 'A member needs a tenant (--tenant)');
    if (role !== 'member' && tenants.length > 0) fault('tenants', 'Only a member is limited to tenants');
    if (reportsOnly(role) && !cluster) fault('cluster', `The ${role} role needs a cluster (--cluster)`);
    if (role === 'admin' && cluster) fault('cluster', 'The admin role covers every cluster');
    if (clusters && !isClusterRole(role))
      fault('clusters', 'Only a reviewer, viewer or pipeline takes several clusters');
    if (clusters && cluster) fault('clusters', 'Give cluster or clusters, not both');
  })
  .meta({ id: 'NewToken' });
export type NewToken = z.infer<typeof NewToken>;

export const Me = z
  .object({
    user: UserName,
    role: Role,
    memberships: z.array(Membership).readonly(),
    cluster: Name.optional(),
    clusters: Clusters,
    groups: z.array(z.string()).describe('Those for which this token may approve'),
    otherRoles: z.array(Role).describe('After single sign-on, the roles that they can sign in with instead'),
    rules: z.array(z.string()).describe('The access rules that this role passes'),
    token: Token,
  })
  .meta({ id: 'Me' });
export type Me = z.infer<typeof Me>;

export const SignIn = z
  .union([z.strictObject({ token: z.string().trim().max(1000) }), z.strictObject({ link: z.string().max(1000) })], {
    error: 'Give either a token or the code of a sign-in link',
  })
  .meta({ id: 'SignIn' });
export type SignIn = z.infer<typeof SignIn>;

export const SignInMethods = z.object({ singleSignOn: z.boolean() }).meta({ id: 'SignInMethods' });
export type SignInMethods = z.infer<typeof SignInMethods>;

export const SignInLink = z.object({ url: z.string(), expiresAt: Timestamp }).meta({ id: 'SignInLink' });
export type SignInLink = z.infer<typeof SignInLink>;
