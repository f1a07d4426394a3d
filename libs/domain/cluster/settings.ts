import type { CheckSettings } from '#checks';
import type { Profile } from '#engine';
import type { Selector } from '#manifests';

export interface ReviewSettings {
  /** From admins and reviewers, for the admin tiers and for namespaces that no tenant owns. */
  readonly platformApprovals: number;
  /** For each tenant whose NetworkPolicies are edited. */
  readonly tenantApprovals: number;
  /** From admins and reviewers, when a connection to or from outside the cluster is opened. */
  readonly outsideApprovals: number;
  /** Merge at once a tenant's change that has no findings and stays inside its own namespaces. */
  readonly autoMerge: boolean;
  /** Refuse an approver whose credentials were held by someone who also held an author's. */
  readonly independentApprovers: boolean;
  /** Refuse an approval, waiver or emergency merge that does not name the digest that was reviewed. */
  readonly requireDigest: boolean;
  /** Approving a change that expires also approves its revert, which then merges by itself. */
  readonly autoExpire: boolean;
}

/** Like a code owner: who else must approve a change that opens something. It has a `group`, or else `otherTenants`. */
export interface ApprovalRule {
  readonly name: string;
  /** Why it is there. Tenants are shown this and the name, but not the selectors. */
  readonly reason?: string;
  readonly count: number;
  /** It approves what opens `into` or `outOf` the namespaces with these labels. */
  readonly group?: string;
  readonly into?: Selector;
  readonly outOf?: Selector;
  /** Only what opens on those namespaces' own side of a flow counts. */
  readonly ownSideOnly?: boolean;
  /** A tenant approves what another opens to it, or from it. */
  readonly otherTenants?: true;
}

export interface GitTarget {
  readonly url: string;
  readonly branch: string;
  /** Within the repository; empty for its top. */
  readonly folder: string;
  /** Where to open a request for each change. Absent: push to the branch. */
  readonly pullRequests?: 'github' | 'gitlab';
}

export interface ClusterSettings {
  /** Absent: chosen from the inventory, as the offline commands do. */
  readonly profile?: Profile;
  /** Absent: taken from the nodes. */
  readonly podCidrs?: readonly string[];
  readonly checks: CheckSettings;
  readonly review: ReviewSettings;
  /** Apart from `review`, which tenants may read. Absent if there are none. */
  readonly approvalRules?: readonly ApprovalRule[];
  readonly git?: GitTarget;
  /** The applications that apply the export, each as `argocd/NAME` or `flux/NAMESPACE/NAME`. */
  readonly appliedBy?: readonly string[];
}

/** A field that is left out stays as it is, and `null` clears one. */
export interface SettingsPatch {
  readonly profile?: Profile | null;
  readonly podCidrs?: readonly string[] | null;
  readonly checks?: CheckSettings;
  readonly review?: Partial<ReviewSettings>;
  readonly approvalRules?: readonly ApprovalRule[] | null;
  readonly git?: GitTarget | null;
  readonly appliedBy?: readonly string[] | null;
}

export const DEFAULT_SETTINGS: ClusterSettings = {
  checks: {},
  review: {
    platformApprovals: 1,
    tenantApprovals: 1,
    outsideApprovals: 1,
    autoMerge: false,
    independentApprovers: false,
    requireDigest: false,
    autoExpire: true,
  },
};

export function patched(settings: ClusterSettings, patch: SettingsPatch): ClusterSettings {
  const { profile, podCidrs, checks, approvalRules, git, appliedBy } = { ...settings, ...withoutUndefined(patch) };
  return {
    ...(profile && { profile }),
    ...(podCidrs && { podCidrs }),
    checks,
    review: { ...settings.review, ...withoutUndefined(patch.review ?? {}) },
    ...(approvalRules?.length && { approvalRules }),
    ...(git && { git }),
    ...(appliedBy && { appliedBy }),
  };
}

function withoutUndefined<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}
